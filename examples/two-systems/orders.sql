CREATE TABLE orders (order_no TEXT PRIMARY KEY, city TEXT, amount DECIMAL(12,2));
INSERT INTO orders VALUES
  ('SO-101', 'Tromsø', 1249.00),
  ('SO-102', 'Bergen', 89.50),
  ('SO-103', 'Oslo', 310.25),
  ('SO-104', 'Bodø', 45.00);
