-- 6 March: the account C4 is entered, a price and a name are corrected, and Ingrid orders from Bergen.
INSERT INTO customer VALUES ('C4', 'Jonas Lie', 'Drammen');
UPDATE customer SET name = 'Thomas Berg' WHERE account = 'C2';
UPDATE order_line SET amount = 45.00, modified = '2024-03-06 08:30:00' WHERE order_no = 'SO2';
INSERT INTO order_line VALUES
    ('SO5', 1, '2024-03-06 15:45:00', 'C1', 'CLUB', 'Rain jacket', 141.55, '2024-03-06 15:45:00');
