PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE products (code TEXT PRIMARY KEY, label TEXT);
INSERT INTO products VALUES('bell','Brass bell');
INSERT INTO products VALUES('pump','Pump');
CREATE TABLE sales (sale INTEGER, sold, amount, id, clerk, code, channel, modified INTEGER);
INSERT INTO sales VALUES(1,'2024-01-01 10:00:00','11.11','ann','kim','bell','web',4);
INSERT INTO sales VALUES(2,'2024-01-06 10:00:00','20.20','zed','kim','pump',NULL,2);
INSERT INTO sales VALUES(3,'2024-01-01 10:00:00','30.30','yan',NULL,'bell','web',3);
INSERT INTO sales VALUES(4,'2024-01-02 10:00:00','plenty','ann','kim','bell','web',5);
INSERT INTO sales VALUES(5,'2024-01-02 10:00:00','50.50','ann','kim','bell','web',6);
CREATE TABLE starload_captures (name TEXT PRIMARY KEY, id TEXT, version INTEGER, micros INTEGER);
INSERT INTO starload_captures VALUES('products','d54341a51bca5546',3,1798272739270000);
CREATE TABLE IF NOT EXISTS "starload_changes_products" (_commit_version INTEGER, _commit_timestamp TEXT, _change_type TEXT, "code" TEXT, "label" TEXT);
INSERT INTO starload_changes_products VALUES(1,'2026-12-26 08:12:18.848000','insert','bell','Bell');
INSERT INTO starload_changes_products VALUES(2,'2026-12-26 08:12:18.848000','insert','pump','Pump');
INSERT INTO starload_changes_products VALUES(3,'2026-12-26 08:12:19.270000','update_preimage','bell','Bell');
INSERT INTO starload_changes_products VALUES(3,'2026-12-26 08:12:19.270000','update_postimage','bell','Brass bell');
CREATE INDEX "starload_versions_products" ON "starload_changes_products" (_commit_version);
CREATE TRIGGER "starload_INSERT_products" AFTER INSERT ON "products" BEGIN
UPDATE starload_captures SET version = version + 1, micros = max(micros + 1,
  CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000) WHERE name = 'products';
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'insert', NEW."code", NEW."label" FROM starload_captures k WHERE k.name = 'products';
END;
CREATE TRIGGER "starload_UPDATE_products" AFTER UPDATE ON "products" BEGIN
UPDATE starload_captures SET version = version + 1, micros = max(micros + 1,
  CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000) WHERE name = 'products';
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'update_preimage', OLD."code", OLD."label" FROM starload_captures k WHERE k.name = 'products';
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'update_postimage', NEW."code", NEW."label" FROM starload_captures k WHERE k.name = 'products';
END;
CREATE TRIGGER "starload_DELETE_products" AFTER DELETE ON "products" BEGIN
UPDATE starload_captures SET version = version + 1, micros = max(micros + 1,
  CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000) WHERE name = 'products';
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'delete', OLD."code", OLD."label" FROM starload_captures k WHERE k.name = 'products';
END;
COMMIT;
