-- The shop's own database at the end of 4 March. The people are made up.
CREATE TABLE offer (code TEXT PRIMARY KEY, title TEXT, discount NUMERIC);
CREATE TABLE customer (account TEXT PRIMARY KEY, name TEXT, city TEXT);
CREATE TABLE order_line (
    order_no TEXT, line_no INTEGER, ordered TEXT, account TEXT, offer TEXT, product TEXT, amount NUMERIC,
    modified TEXT, PRIMARY KEY (order_no, line_no));

INSERT INTO offer VALUES ('SPRING', 'Spring sale', 0.10), ('CLUB', 'Club members', 0.05);
INSERT INTO customer VALUES
    ('C1', 'Ingrid Dahl', 'Oslo'),
    ('C2', 'Tomas Berg', 'Trondheim'),
    ('C3', 'Amina Noor', 'Stavanger');
INSERT INTO order_line VALUES
    ('SO1', 1, '2024-03-04 09:15:00', 'C1', 'SPRING', 'Gravel bike', 1619.10, '2024-03-04 09:15:00'),
    ('SO1', 2, '2024-03-04 09:15:00', 'C1', NULL, 'Helmet', 79.50, '2024-03-04 09:15:00'),
    ('SO2', 1, '2024-03-04 13:40:00', 'C2', NULL, 'Floor pump', 450.00, '2024-03-04 13:40:00'),
    ('SO3', 1, '2024-03-04 17:05:00', 'C3', 'CLUB', 'Panniers', 123.50, '2024-03-04 17:05:00');
