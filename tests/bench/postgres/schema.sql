-- The tables that starload makes for job.xml, with the same types and constraints.
CREATE TABLE dim_customer (
    customer_key bigint PRIMARY KEY, customer_id text,
    first_name text, last_name text, email text, phone text, street text,
    city text, region text, postal_code text, country text, segment text,
    startdate timestamp, enddate timestamp, islatearriving boolean, runid bigint,
    UNIQUE (customer_id, startdate));

CREATE TABLE dim_product (
    product_key bigint PRIMARY KEY, product_id text UNIQUE, name text, category text, runid bigint);

CREATE TABLE fact_sales (
    order_no bigint, line_no bigint, sold_at timestamp, quantity bigint, amount numeric(12,2),
    customer_key bigint, product_key bigint, runid bigint,
    PRIMARY KEY (order_no, line_no));
