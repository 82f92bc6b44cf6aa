UPDATE products SET depot = 'Bergen' WHERE code = 'P1';
UPDATE products SET category = 'Safety' WHERE code = 'P3';
INSERT INTO products VALUES ('P8', 'Front light', 'Safety', 'Oslo'), ('P9', 'Floor pump', 'Tools', 'Oslo');
DELETE FROM products WHERE code IN ('P5', 'P6');
