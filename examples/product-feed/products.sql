CREATE TABLE products (code TEXT PRIMARY KEY, name TEXT, category TEXT, depot TEXT);
INSERT INTO products VALUES
    ('P1', 'Gravel bike', 'Bikes', 'Oslo'),
    ('P2', 'City bike', 'Bikes', 'Oslo'),
    ('P3', 'Helmet', 'Clothing', 'Bergen'),
    ('P4', 'Rain jacket', 'Clothing', 'Bergen'),
    ('P5', 'Chain', 'Parts', 'Oslo'),
    ('P6', 'Road atlas', 'Maps', 'Oslo'),
    ('P7', 'Bell', 'Safety', 'Bergen');
