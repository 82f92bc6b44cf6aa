PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE products (code TEXT PRIMARY KEY, label TEXT);
INSERT INTO products VALUES('bell','Brass bell');
INSERT INTO products VALUES('pump','Pump');
CREATE TABLE clerks (clerk, desk, modified INTEGER);
INSERT INTO clerks VALUES('kim','till',3);
CREATE TABLE stock (depot, code, units INTEGER);
INSERT INTO stock VALUES('north','bell',5);
INSERT INTO stock VALUES('south','bell',1);
INSERT INTO stock VALUES('south','lamp',-1);
CREATE TABLE sales (sale INTEGER, sold, amount, account, payer, clerk, code, channel, modified INTEGER);
INSERT INTO sales VALUES(2,'2024-01-01 10:00:00','11.11','aaaaaaaa-0000-0000-0000-000000000001','ann','kim','bell','web',4);
INSERT INTO sales VALUES(3,'2024-01-06 10:00:00','20.20','aaaaaaaa-0000-0000-0000-000000000001','zed','kim','horn',NULL,2);
INSERT INTO sales VALUES(4,'2024-01-03 10:00:00','30.30','BBBBBBBB-0000-0000-0000-000000000002','yan',NULL,'bell','web',3);
INSERT INTO sales VALUES(5,'2024-01-02 10:00:00',0,'aaaaaaaa-0000-0000-0000-000000000001','ann','kim','bell','web',5);
INSERT INTO sales VALUES(6,'2024-01-02 10:00:00','-50.50','BBBBBBBB-0000-0000-0000-000000000002','ann','kim','bell','web',6);
CREATE TABLE starload_captures (name TEXT PRIMARY KEY, id TEXT, version INTEGER, micros INTEGER);
INSERT INTO starload_captures VALUES('products','eff56bd51790bfee',4,1798895738816000);
CREATE TABLE IF NOT EXISTS "starload_changes_products" (_commit_version INTEGER, _commit_timestamp TEXT, _change_type TEXT, "code" TEXT, "label" TEXT);
INSERT INTO starload_changes_products VALUES(1,'2027-01-02 13:15:38.542000','insert','bell','Bell');
INSERT INTO starload_changes_products VALUES(2,'2027-01-02 13:15:38.542000','insert','pump','Pump');
INSERT INTO starload_changes_products VALUES(3,'2027-01-02 13:15:38.604000','update_preimage','bell','Bell');
INSERT INTO starload_changes_products VALUES(3,'2027-01-02 13:15:38.604000','update_postimage','bell','Steel bell');
INSERT INTO starload_changes_products VALUES(4,'2027-01-02 13:15:38.816000','update_preimage','bell','Steel bell');
INSERT INTO starload_changes_products VALUES(4,'2027-01-02 13:15:38.816000','update_postimage','bell','Brass bell');
CREATE TABLE IF NOT EXISTS "starload_displaced_products" ("code", "label", "_rowid_");
CREATE INDEX "starload_versions_products" ON "starload_changes_products" (_commit_version);
CREATE TRIGGER "starload_before_INSERT_products" BEFORE INSERT ON "products" BEGIN
DELETE FROM "starload_displaced_products" WHERE 1;
INSERT INTO "starload_displaced_products"
SELECT "code", "label", "_rowid_" FROM "products" WHERE "_rowid_" = NEW."_rowid_"
UNION SELECT "code", "label", "_rowid_" FROM "products" WHERE ("code") = NEW."code" COLLATE "BINARY";
END;
CREATE TRIGGER "starload_before_UPDATE_products" BEFORE UPDATE ON "products" BEGIN
DELETE FROM "starload_displaced_products" WHERE 1;
INSERT INTO "starload_displaced_products"
SELECT "code", "label", "_rowid_" FROM "products" WHERE "_rowid_" = NEW."_rowid_" AND NOT ("_rowid_" = OLD."_rowid_")
UNION SELECT "code", "label", "_rowid_" FROM "products" WHERE ("code") = NEW."code" COLLATE "BINARY" AND NOT ("_rowid_" = OLD."_rowid_");
END;
CREATE TRIGGER "starload_INSERT_products" AFTER INSERT ON "products" BEGIN
UPDATE starload_captures SET version = version + 1, micros = max(micros + 1,
  CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000) WHERE name = 'products';
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'delete', x."code", x."label" FROM starload_captures k, "starload_displaced_products" x
WHERE NOT EXISTS (SELECT 1 FROM "products" t WHERE t."_rowid_" = x."_rowid_" AND NOT (t."_rowid_" = NEW."_rowid_")) AND k.name = 'products';
DELETE FROM "starload_displaced_products" WHERE 1;
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'insert', NEW."code", NEW."label" FROM starload_captures k WHERE k.name = 'products';
END;
CREATE TRIGGER "starload_UPDATE_products" AFTER UPDATE ON "products" BEGIN
UPDATE starload_captures SET version = version + 1, micros = max(micros + 1,
  CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000) WHERE name = 'products';
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'delete', x."code", x."label" FROM starload_captures k, "starload_displaced_products" x
WHERE NOT EXISTS (SELECT 1 FROM "products" t WHERE t."_rowid_" = x."_rowid_" AND NOT (t."_rowid_" = NEW."_rowid_")) AND k.name = 'products';
DELETE FROM "starload_displaced_products" WHERE 1;
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'update_preimage', OLD."code", OLD."label" FROM starload_captures k WHERE k.name = 'products';
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'update_postimage', NEW."code", NEW."label" FROM starload_captures k WHERE k.name = 'products';
END;
CREATE TRIGGER "starload_DELETE_products" AFTER DELETE ON "products" BEGIN
UPDATE starload_captures SET version = version + 1, micros = max(micros + 1,
  CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) * 1000) WHERE name = 'products';
DELETE FROM "starload_displaced_products" WHERE "_rowid_" = OLD."_rowid_";
INSERT INTO "starload_changes_products" (_commit_version, _commit_timestamp, _change_type, "code", "label")
SELECT k.version, datetime(k.micros / 1000000, 'unixepoch') || '.' || substr('00000' || (k.micros % 1000000), -6), 'delete', OLD."code", OLD."label" FROM starload_captures k WHERE k.name = 'products';
END;
COMMIT;
