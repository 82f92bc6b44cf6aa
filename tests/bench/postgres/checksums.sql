-- A count and a hash of every row of each table, apart from the numbers of surrogate keys and runs.
SELECT count(*), sum(hashtextextended((customer_id, first_name, last_name, email, phone, street, city, region,
                                       postal_code, country, segment, startdate, enddate, islatearriving)::text, 0))
FROM dim_customer;

SELECT count(*), sum(hashtextextended((product_id, name, category)::text, 0)) FROM dim_product;

SELECT count(*), sum(hashtextextended((order_no, line_no, sold_at, quantity, amount, customer_id, startdate,
                                       product_id)::text, 0))
FROM fact_sales LEFT JOIN dim_customer USING (customer_key) LEFT JOIN dim_product USING (product_key);
