-- Loads the snapshot on standard input as a type 2 dimension, at the time :now, in the run :run.
BEGIN;

CREATE UNLOGGED TABLE landed (
    customer_id text NOT NULL, first_name text, last_name text, email text, phone text, street text,
    city text, region text, postal_code text, country text, segment text);
\copy landed FROM pstdin WITH (FORMAT csv, HEADER, FREEZE)
ANALYZE landed (customer_id);

SELECT coalesce(max(customer_key), 0) AS last_key, max(customer_key) IS NULL AS is_empty FROM dim_customer \gset

\if :is_empty
    -- The table's own constraint refuses a repeated key.
    INSERT INTO dim_customer
    SELECT row_number() OVER (), s.*, '1900-01-01', '9999-12-31', false, :run FROM landed s;
\else
    -- Refuses a repeated key.
    CREATE UNIQUE INDEX ON landed (customer_id);

    -- One pass finds the new, changed, late and missing members.
    CREATE UNLOGGED TABLE delta AS
    SELECT s.*, d.customer_key AS old_key, coalesce(d.islatearriving, false) AS was_late
    FROM landed s
    FULL JOIN (SELECT * FROM dim_customer WHERE enddate = '9999-12-31') d ON d.customer_id = s.customer_id
    WHERE CASE WHEN s.customer_id IS NULL THEN NOT d.islatearriving
               ELSE d.customer_key IS NULL OR d.islatearriving
                 OR (s.first_name, s.last_name, s.email, s.phone, s.street,
                     s.city, s.region, s.postal_code, s.country, s.segment) IS DISTINCT FROM
                    (d.first_name, d.last_name, d.email, d.phone, d.street,
                     d.city, d.region, d.postal_code, d.country, d.segment) END;
    ANALYZE delta (old_key, was_late, customer_id);

    UPDATE dim_customer d
    SET (first_name, last_name, email, phone, street, city, region, postal_code, country, segment) =
        (x.first_name, x.last_name, x.email, x.phone, x.street, x.city, x.region, x.postal_code, x.country, x.segment),
        islatearriving = false, runid = :run
    FROM delta x WHERE x.was_late AND d.customer_key = x.old_key;

    UPDATE dim_customer d SET enddate = :'now', runid = :run
    FROM delta x WHERE NOT x.was_late AND d.customer_key = x.old_key;

    INSERT INTO dim_customer
    SELECT :last_key + row_number() OVER (), customer_id, first_name, last_name, email, phone, street,
           city, region, postal_code, country, segment,
           CASE WHEN old_key IS NOT NULL THEN :'now'::timestamp
                WHEN (SELECT true FROM dim_customer h WHERE h.customer_id = x.customer_id LIMIT 1) THEN :'now'
                ELSE '1900-01-01' END,
           '9999-12-31', false, :run
    FROM delta x WHERE customer_id IS NOT NULL AND NOT was_late;

    DROP TABLE delta;
\endif

DROP TABLE landed;
COMMIT;
