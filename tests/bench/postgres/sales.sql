-- Loads products.csv as a type 1 dimension and merges sales.csv by its grain, in the run :run.
BEGIN;

CREATE UNLOGGED TABLE products (product_id text NOT NULL, name text, category text);
\copy products FROM products.csv WITH (FORMAT csv, HEADER, FREEZE)
ANALYZE products;

UPDATE dim_product d SET name = s.name, category = s.category, runid = :run
FROM products s WHERE s.product_id = d.product_id AND (s.name, s.category) IS DISTINCT FROM (d.name, d.category);

INSERT INTO dim_product
SELECT (SELECT coalesce(max(product_key), 0) FROM dim_product) + row_number() OVER (), s.*, :run
FROM products s WHERE s.product_id NOT IN (SELECT product_id FROM dim_product);
ANALYZE dim_product (product_id);

CREATE UNLOGGED TABLE landed (
    order_no bigint NOT NULL, line_no bigint NOT NULL, sold_at timestamp NOT NULL,
    customer_id text, product_id text, quantity bigint, amount numeric(12,2));
\copy landed FROM sales.csv WITH (FORMAT csv, HEADER, FREEZE)
ANALYZE landed (order_no, line_no, sold_at, customer_id, product_id);

INSERT INTO dim_customer (customer_key, customer_id, startdate, enddate, islatearriving, runid)
SELECT (SELECT max(customer_key) FROM dim_customer) + row_number() OVER (), customer_id,
       '1900-01-01', '9999-12-31', true, :run
FROM (SELECT DISTINCT customer_id FROM landed s
      WHERE NOT EXISTS (SELECT FROM dim_customer d WHERE d.customer_id = s.customer_id)) late;

-- A sale takes the last version that starts at or before it.
CREATE VIEW keyed AS
SELECT s.order_no, s.line_no, s.sold_at, s.quantity, s.amount, v.customer_key, p.product_key
FROM landed s
LEFT JOIN (SELECT customer_key, customer_id, startdate,
                  lead(startdate, 1, 'infinity') OVER (PARTITION BY customer_id ORDER BY startdate) AS next_start
           FROM dim_customer) v
       ON v.customer_id = s.customer_id AND s.sold_at >= v.startdate AND s.sold_at < v.next_start
LEFT JOIN dim_product p ON p.product_id = s.product_id;

SELECT NOT EXISTS (SELECT FROM fact_sales) AS is_empty \gset

\if :is_empty
    INSERT INTO fact_sales SELECT *, :run FROM keyed;
\else
    MERGE INTO fact_sales f USING keyed s ON (f.order_no, f.line_no) = (s.order_no, s.line_no)
    WHEN MATCHED AND (f.sold_at, f.quantity, f.amount, f.customer_key, f.product_key) IS DISTINCT FROM
                     (s.sold_at, s.quantity, s.amount, s.customer_key, s.product_key) THEN
        UPDATE SET sold_at = s.sold_at, quantity = s.quantity, amount = s.amount,
                   customer_key = s.customer_key, product_key = s.product_key, runid = :run
    WHEN NOT MATCHED THEN
        INSERT VALUES (s.order_no, s.line_no, s.sold_at, s.quantity, s.amount, s.customer_key, s.product_key, :run);
\endif

DROP VIEW keyed;
DROP TABLE landed, products;
COMMIT;
