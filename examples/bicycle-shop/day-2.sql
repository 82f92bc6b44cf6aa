-- 5 March: Ingrid moves, an offer is renamed, and C4 orders before the account has been entered.
UPDATE customer SET city = 'Bergen' WHERE account = 'C1';
UPDATE offer SET title = 'Spring into the saddle' WHERE code = 'SPRING';
INSERT INTO order_line VALUES
    ('SO4', 1, '2024-03-05 11:20:00', 'C4', 'SPRING', 'Cargo bike', 3149.10, '2024-03-05 11:20:00');
