PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE IF NOT EXISTS "starload_format" (
  "version" INTEGER,
  PRIMARY KEY ("version")) WITHOUT ROWID;
INSERT INTO starload_format VALUES(1);
CREATE TABLE IF NOT EXISTS "starload_tables" (
  "id" INTEGER,
  "name" TEXT,
  "definition" TEXT,
  PRIMARY KEY ("id")) WITHOUT ROWID;
INSERT INTO starload_tables VALUES(1,'Day','{"kind":"calendar","fiscal_start":7,"revision":2,"untracked":2,"columns":[{"name":"DateKey","type":"integer","role":"surrogate","history":"version"},{"name":"FullDate","type":"date","role":"key","history":"version"},{"name":"Year","type":"integer","role":"value","history":"overwrite"},{"name":"Quarter","type":"integer","role":"value","history":"overwrite"},{"name":"Month","type":"integer","role":"value","history":"overwrite"},{"name":"MonthName","type":"text","role":"value","history":"overwrite"},{"name":"DayOfMonth","type":"integer","role":"value","history":"overwrite"},{"name":"DayOfYear","type":"integer","role":"value","history":"overwrite"},{"name":"DayOfWeek","type":"integer","role":"value","history":"overwrite"},{"name":"DayName","type":"text","role":"value","history":"overwrite"},{"name":"IsoYear","type":"integer","role":"value","history":"overwrite"},{"name":"IsoWeek","type":"integer","role":"value","history":"overwrite"},{"name":"IsWeekend","type":"boolean","role":"value","history":"overwrite"},{"name":"FiscalYear","type":"integer","role":"value","history":"overwrite"},{"name":"FiscalQuarter","type":"integer","role":"value","history":"overwrite"}],"reads":[]}');
INSERT INTO starload_tables VALUES(2,'Channel','{"kind":"type 1 dimension","junk":1,"high_key":2,"revision":1,"untracked":1,"columns":[{"name":"ChannelKey","type":"integer","role":"surrogate","history":"version"},{"name":"channel","type":"text","role":"key","history":"overwrite"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(3,'Product','{"kind":"type 1 dimension","high_key":2,"watermark":"2","watermarked":"capture d54341a51bca5546 of products","has_events":1,"revision":1,"untracked":1,"columns":[{"name":"ProductKey","type":"integer","role":"surrogate","history":"version"},{"name":"code","type":"text","role":"key","history":"overwrite"},{"name":"label","type":"text","role":"value","history":"overwrite"},{"name":"IsDeleted","type":"boolean","role":"deleted","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(4,'Customer','{"kind":"type 2 dimension","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":5,"snapshot_at":"2024-01-02 00:00:00","key_before":4,"undoable_at":"2024-01-02 00:00:00","revision":3,"untracked":2,"has_images":1,"columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version"},{"name":"name","type":"text","role":"value","history":"overwrite"},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(5,'Clerk','{"kind":"type 2 dimension","high_key":1,"has_events":1,"revision":2,"untracked":2,"columns":[{"name":"ClerkKey","type":"integer","role":"surrogate","history":"version"},{"name":"clerk","type":"text","role":"key","history":"version"},{"name":"desk","type":"text","role":"value","history":"version"},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(6,'Sales','{"kind":"fact","watermark":"6","watermarked":"modified","revision":2,"untracked":1,"has_images":1,"latest_fact":"2024-01-06 10:00:00","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"CustomerKey","type":"integer","role":"value","history":"overwrite","dimension":"Customer","at":"sold"},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold"},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product"},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel"},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(7,'Stock','{"kind":"fact","has_events":1,"revision":1,"untracked":1,"columns":[{"name":"code","type":"text","role":"key","history":"overwrite"},{"name":"units","type":"integer","role":"value","history":"overwrite"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(8,'Visits','{"kind":"table","revision":1,"untracked":1,"columns":[{"name":"page","type":"text","role":"value","history":"overwrite"},{"name":"seconds","type":"float","role":"value","history":"overwrite"},{"name":"paid","type":"boolean","role":"value","history":"overwrite"},{"name":"starload_file","type":"integer","role":"file","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(9,'Catalogue','{"kind":"table","revision":1,"untracked":1,"columns":[{"name":"code","type":"text","role":"key","history":"overwrite"},{"name":"label","type":"text","role":"value","history":"overwrite"}],"reads":[]}');
INSERT INTO starload_tables VALUES(10,'ByCity','{"kind":"aggregate","formula":"Sales where ; city = 6 CustomerKey.city; sales = 0 ; revenue = 2 amount","revision":1,"untracked":1,"columns":[{"name":"city","type":"text","role":"key","history":"version"},{"name":"sales","type":"integer","role":"value","history":"version"},{"name":"revenue","type":"decimal(38,2)","role":"value","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[{"table":"Sales","revision":1},{"table":"Customer","revision":2}]}');
CREATE TABLE IF NOT EXISTS "starload_runs" (
  "run" INTEGER,
  "job" TEXT,
  "as_of" TIMESTAMP TEXT,
  "started" TIMESTAMP TEXT,
  "ended" TIMESTAMP TEXT,
  "status" TEXT,
  PRIMARY KEY ("run")) WITHOUT ROWID;
INSERT INTO starload_runs VALUES(1,'every-kind','2024-01-01 00:00:00','2026-12-26 08:12:18.910566','2026-12-26 08:12:19.066009','ok');
INSERT INTO starload_runs VALUES(2,'every-kind','2024-01-02 00:00:00','2026-12-26 08:12:19.177839','2026-12-26 08:12:19.252148','ok');
CREATE TABLE IF NOT EXISTS "starload_steps" (
  "run" INTEGER,
  "place" INTEGER,
  "step" TEXT,
  "status" TEXT,
  "rows_read" INTEGER,
  "inserted" INTEGER,
  "updated" INTEGER,
  "expired" INTEGER,
  "deleted" INTEGER,
  "late" INTEGER,
  "repointed" INTEGER,
  "rejected" INTEGER,
  "seconds" REAL,
  "watermark" TEXT,
  "message" TEXT,
  PRIMARY KEY ("run", "place")) WITHOUT ROWID;
INSERT INTO starload_steps VALUES(1,1,'Day','ok',0,3,0,0,0,0,0,0,0.0010000000000000000208,NULL,NULL);
INSERT INTO starload_steps VALUES(1,2,'Channel','ok',0,0,0,0,0,0,0,0,0.0010000000000000000208,NULL,NULL);
INSERT INTO starload_steps VALUES(1,3,'Product','ok',2,2,0,0,0,0,0,0,0.026999999999999999694,'2',NULL);
INSERT INTO starload_steps VALUES(1,4,'Customer','ok',2,2,0,0,0,0,0,0,0.0040000000000000000832,NULL,NULL);
INSERT INTO starload_steps VALUES(1,5,'Clerk','ok',2,1,0,0,0,0,0,0,0.0080000000000000001665,NULL,NULL);
INSERT INTO starload_steps VALUES(1,6,'Sales','ok',3,3,0,0,0,2,0,0,0.014999999999999999444,'3',NULL);
INSERT INTO starload_steps VALUES(1,7,'Stock','ok',3,1,0,0,0,0,0,0,0.0020000000000000000416,NULL,NULL);
INSERT INTO starload_steps VALUES(1,8,'Visits','ok',2,2,0,0,0,0,0,0,0.0040000000000000000832,NULL,NULL);
INSERT INTO starload_steps VALUES(1,9,'Labels','ok',2,2,0,0,0,0,0,0,0.010000000000000000208,NULL,NULL);
INSERT INTO starload_steps VALUES(1,10,'Catalogue','ok',2,2,0,0,0,0,0,0,0.0010000000000000000208,NULL,NULL);
INSERT INTO starload_steps VALUES(1,11,'ByCity','ok',0,2,0,0,0,0,0,0,0.0020000000000000000416,NULL,NULL);
INSERT INTO starload_steps VALUES(2,1,'Product','ok',0,0,0,0,0,0,0,0,0.026999999999999999694,'2',NULL);
INSERT INTO starload_steps VALUES(2,2,'Customer','ok',2,1,1,2,0,0,0,0,0.010000000000000000208,NULL,NULL);
INSERT INTO starload_steps VALUES(2,3,'Clerk','ok',0,0,0,0,0,0,0,0,0.0,NULL,NULL);
INSERT INTO starload_steps VALUES(2,4,'Sales','ok',4,1,1,0,0,0,0,1,0.010999999999999999361,'6',NULL);
CREATE TABLE IF NOT EXISTS "starload_files" (
  "table_id" INTEGER,
  "entry" INTEGER,
  "file" INTEGER,
  "path" TEXT,
  "hash" TEXT,
  "stamp" TEXT,
  "run" INTEGER,
  "as_of" TIMESTAMP TEXT,
  PRIMARY KEY ("table_id", "entry")) WITHOUT ROWID;
INSERT INTO starload_files VALUES(4,1,1,'in/customers_2024-01-01.csv','5e0f4787c67fefabfac4114ca4f6980b','79 1798272738.855295466 1798272738.855295466',1,'2024-01-01 00:00:00');
INSERT INTO starload_files VALUES(4,2,2,'in/customers_2024-01-02.csv','60557cdd9bf57d8470477a5615490b8b','79 1798272739.103295453 1798272739.103295453',2,'2024-01-02 00:00:00');
INSERT INTO starload_files VALUES(5,1,1,'in/clerks_1.csv','67c929bcc89d9ba8df531cda8805b2dd','74 1798272738.855295466 1798272738.855295466',1,'2024-01-01 00:00:00');
INSERT INTO starload_files VALUES(7,1,1,'in/stock_1.csv','acff4bebc3517a7ae28c0720efc9439a','79 1798272738.855295466 1798272738.855295466',1,'2024-01-01 00:00:00');
INSERT INTO starload_files VALUES(8,1,1,'in/visits_1.csv','4703cccd6534763bcc4653fc379c93a0','32 1798272738.855295466 1798272738.855295466',1,'2024-01-01 00:00:00');
INSERT INTO starload_files VALUES(8,2,2,'in/visits_2.csv','fe88068a5c5bc9faaf18fe734a5a290a','33 1798272738.855295466 1798272738.855295466',1,'2024-01-01 00:00:00');
CREATE TABLE IF NOT EXISTS "starload_late" (
  "table_id" INTEGER,
  "surrogate" INTEGER,
  "completed_at" TIMESTAMP TEXT,
  PRIMARY KEY ("table_id", "surrogate")) WITHOUT ROWID;
INSERT INTO starload_late VALUES(4,3,'2024-01-02 00:00:00');
CREATE TABLE IF NOT EXISTS "starload_rejects" (
  "run" INTEGER,
  "step" TEXT,
  "number" INTEGER,
  "place" TEXT,
  "cause" TEXT,
  "content" TEXT,
  PRIMARY KEY ("run", "step", "number")) WITHOUT ROWID;
INSERT INTO starload_rejects VALUES(2,'Sales',1,'row 3','amount: "plenty" is not a valid decimal(9,2); correct the value or the column''s type','sale=4, sold=2024-01-02 10:00:00, amount=plenty, id=ann, clerk=kim, code=bell, channel=web, modified=5');
CREATE TABLE IF NOT EXISTS "Day" (
  "DateKey" INTEGER,
  "FullDate" DATE TEXT,
  "Year" INTEGER,
  "Quarter" INTEGER,
  "Month" INTEGER,
  "MonthName" TEXT,
  "DayOfMonth" INTEGER,
  "DayOfYear" INTEGER,
  "DayOfWeek" INTEGER,
  "DayName" TEXT,
  "IsoYear" INTEGER,
  "IsoWeek" INTEGER,
  "IsWeekend" BOOLEAN,
  "FiscalYear" INTEGER,
  "FiscalQuarter" INTEGER,
  CONSTRAINT starload_1_surrogate PRIMARY KEY ("DateKey"),
  CONSTRAINT starload_1_key UNIQUE ("FullDate"));
INSERT INTO Day VALUES(20240101,'2024-01-01',2024,1,1,'January',1,1,1,'Monday',2024,1,0,2024,3);
INSERT INTO Day VALUES(20240102,'2024-01-02',2024,1,1,'January',2,2,2,'Tuesday',2024,1,0,2024,3);
INSERT INTO Day VALUES(20240103,'2024-01-03',2024,1,1,'January',3,3,3,'Wednesday',2024,1,0,2024,3);
INSERT INTO Day VALUES(20240106,'2024-01-06',2024,1,1,'January',6,6,6,'Saturday',2024,1,1,2024,3);
CREATE TABLE IF NOT EXISTS "Channel" (
  "ChannelKey" INTEGER,
  "channel" TEXT,
  "RunId" INTEGER,
  CONSTRAINT starload_2_surrogate PRIMARY KEY ("ChannelKey"),
  CONSTRAINT starload_2_key UNIQUE ("channel"));
INSERT INTO Channel VALUES(1,'shop',1);
INSERT INTO Channel VALUES(2,'web',1);
CREATE TABLE IF NOT EXISTS "Product" (
  "ProductKey" INTEGER,
  "code" TEXT,
  "label" TEXT,
  "IsDeleted" BOOLEAN,
  "RunId" INTEGER,
  CONSTRAINT starload_3_surrogate PRIMARY KEY ("ProductKey"),
  CONSTRAINT starload_3_key UNIQUE ("code"));
INSERT INTO Product VALUES(1,'bell','Bell',0,1);
INSERT INTO Product VALUES(2,'pump','Pump',0,1);
CREATE TABLE IF NOT EXISTS "starload_events_3" (
  "code" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_order" TEXT,
  "starload_deleted" BOOLEAN,
  "starload_until" TIMESTAMP TEXT,
  "starload_edition" INTEGER,
  "starload_run" INTEGER,
  "label" TEXT,
  PRIMARY KEY ("code", "starload_at", "starload_order")) WITHOUT ROWID;
INSERT INTO starload_events_3 VALUES('bell','2026-12-26 08:12:18.848000','20113insert',0,NULL,0,1,'Bell');
INSERT INTO starload_events_3 VALUES('pump','2026-12-26 08:12:18.848000','20123insert',0,NULL,0,1,'Pump');
CREATE TABLE IF NOT EXISTS "Customer" (
  "CustomerKey" INTEGER,
  "id" TEXT,
  "city" TEXT,
  "name" TEXT,
  "phone" TEXT,
  "JoinedKey" INTEGER,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "IsCurrent" BOOLEAN,
  "RunId" INTEGER,
  CONSTRAINT starload_4_surrogate PRIMARY KEY ("CustomerKey"),
  CONSTRAINT starload_4_key UNIQUE ("id", "StartDate"));
INSERT INTO Customer VALUES(1,'ann','Leeds','Anne','1',20240101,'1900-01-01 00:00:00','2024-01-02 00:00:00',0,0,2);
INSERT INTO Customer VALUES(2,'bob','York','Bob','2',20240102,'1900-01-01 00:00:00','2024-01-02 00:00:00',0,0,2);
INSERT INTO Customer VALUES(3,'yan','Bath','Yan','3',20240102,'1900-01-01 00:00:00','9999-12-31 00:00:00',0,1,2);
INSERT INTO Customer VALUES(4,'zed',NULL,NULL,NULL,NULL,'1900-01-01 00:00:00','9999-12-31 00:00:00',1,1,1);
INSERT INTO Customer VALUES(5,'ann','Hull','Anne','1',20240101,'2024-01-02 00:00:00','9999-12-31 00:00:00',0,1,2);
CREATE TABLE IF NOT EXISTS "Clerk" (
  "ClerkKey" INTEGER,
  "clerk" TEXT,
  "desk" TEXT,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "RunId" INTEGER,
  CONSTRAINT starload_5_surrogate PRIMARY KEY ("ClerkKey"),
  CONSTRAINT starload_5_key UNIQUE ("clerk", "StartDate"));
INSERT INTO Clerk VALUES(-1,NULL,NULL,NULL,NULL,0,1);
INSERT INTO Clerk VALUES(1,'kim','front','2024-01-01 00:00:00',NULL,0,1);
CREATE TABLE IF NOT EXISTS "starload_events_5" (
  "clerk" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_order" TEXT,
  "starload_deleted" BOOLEAN,
  "starload_until" TIMESTAMP TEXT,
  "starload_edition" INTEGER,
  "starload_run" INTEGER,
  "desk" TEXT,
  PRIMARY KEY ("clerk", "starload_at", "starload_order")) WITHOUT ROWID;
INSERT INTO starload_events_5 VALUES('kim','2024-01-01 00:00:00','2011',0,NULL,0,1,'front');
INSERT INTO starload_events_5 VALUES('kim','2024-01-09 00:00:00','2012',0,NULL,0,1,'front');
CREATE TABLE IF NOT EXISTS "Sales" (
  "sale" INTEGER,
  "sold" TIMESTAMP TEXT,
  "amount" DECIMAL(9,2),
  "CustomerKey" INTEGER,
  "ClerkKey" INTEGER,
  "ProductKey" INTEGER,
  "ChannelKey" INTEGER,
  "DayKey" INTEGER,
  "RunId" INTEGER,
  CONSTRAINT starload_6_key PRIMARY KEY ("sale")) WITHOUT ROWID;
INSERT INTO Sales VALUES(1,'2024-01-01 10:00:00',11.109999999999999431,1,1,1,2,20240101,2);
INSERT INTO Sales VALUES(2,'2024-01-06 10:00:00',20.199999999999999288,4,1,2,1,20240106,1);
INSERT INTO Sales VALUES(3,'2024-01-01 10:00:00',30.30000000000000071,3,-1,1,2,20240101,1);
INSERT INTO Sales VALUES(5,'2024-01-02 10:00:00',50.500000000000000001,5,1,1,2,20240102,2);
CREATE TABLE IF NOT EXISTS "Stock" (
  "code" TEXT,
  "units" INTEGER,
  "RunId" INTEGER,
  CONSTRAINT starload_7_key PRIMARY KEY ("code")) WITHOUT ROWID;
INSERT INTO Stock VALUES('bell',5,1);
CREATE TABLE IF NOT EXISTS "starload_events_7" (
  "code" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_order" TEXT,
  "starload_deleted" BOOLEAN,
  "starload_until" TIMESTAMP TEXT,
  "starload_edition" INTEGER,
  "starload_run" INTEGER,
  "units" INTEGER,
  PRIMARY KEY ("code", "starload_at", "starload_order")) WITHOUT ROWID;
INSERT INTO starload_events_7 VALUES('bell','2024-01-01 00:00:00','',0,NULL,0,1,5);
INSERT INTO starload_events_7 VALUES('pump','2024-01-01 00:00:00','',0,NULL,0,1,7);
INSERT INTO starload_events_7 VALUES('pump','2024-01-05 00:00:00','',1,NULL,0,1,NULL);
CREATE TABLE IF NOT EXISTS "Visits" (
  "page" TEXT,
  "seconds" REAL,
  "paid" BOOLEAN,
  "starload_file" INTEGER);
INSERT INTO Visits VALUES('home',1.5,1,1);
INSERT INTO Visits VALUES('cart',2.5,0,2);
CREATE TABLE IF NOT EXISTS "Catalogue" (
  "code" TEXT,
  "label" TEXT,
  CONSTRAINT starload_9_key PRIMARY KEY ("code")) WITHOUT ROWID;
INSERT INTO Catalogue VALUES('bell','Bell');
INSERT INTO Catalogue VALUES('pump','Pump');
CREATE TABLE IF NOT EXISTS "ByCity" (
  "city" TEXT,
  "sales" INTEGER,
  "revenue" DECIMAL(38,2),
  "RunId" INTEGER,
  CONSTRAINT starload_10_key UNIQUE ("city"));
INSERT INTO ByCity VALUES(NULL,2,50.500000000000000001,1);
INSERT INTO ByCity VALUES('Leeds',1,10.099999999999999644,1);
CREATE TABLE IF NOT EXISTS "starload_overwritten_4" (
  "starload_key" INTEGER,
  "name" TEXT,
  "phone" TEXT,
  PRIMARY KEY ("starload_key")) WITHOUT ROWID;
INSERT INTO starload_overwritten_4 VALUES(1,'Ann','1');
INSERT INTO starload_overwritten_4 VALUES(3,NULL,NULL);
CREATE TABLE IF NOT EXISTS "starload_images_4" (
  "starload_revision" INTEGER,
  "starload_sign" INTEGER,
  "CustomerKey" INTEGER,
  "id" TEXT,
  "city" TEXT,
  "name" TEXT,
  "phone" TEXT,
  "JoinedKey" INTEGER,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "IsCurrent" BOOLEAN,
  "RunId" INTEGER);
INSERT INTO starload_images_4 VALUES(3,-1,1,'ann','Leeds','Ann','1',20240101,'1900-01-01 00:00:00','9999-12-31 00:00:00',0,1,1);
INSERT INTO starload_images_4 VALUES(3,-1,2,'bob','York','Bob','2',20240102,'1900-01-01 00:00:00','9999-12-31 00:00:00',0,1,1);
INSERT INTO starload_images_4 VALUES(3,-1,3,'yan',NULL,NULL,NULL,NULL,'1900-01-01 00:00:00','9999-12-31 00:00:00',1,1,1);
INSERT INTO starload_images_4 VALUES(3,1,1,'ann','Leeds','Anne','1',20240101,'1900-01-01 00:00:00','2024-01-02 00:00:00',0,0,2);
INSERT INTO starload_images_4 VALUES(3,1,2,'bob','York','Bob','2',20240102,'1900-01-01 00:00:00','2024-01-02 00:00:00',0,0,2);
INSERT INTO starload_images_4 VALUES(3,1,3,'yan','Bath','Yan','3',20240102,'1900-01-01 00:00:00','9999-12-31 00:00:00',0,1,2);
INSERT INTO starload_images_4 VALUES(3,1,5,'ann','Hull','Anne','1',20240101,'2024-01-02 00:00:00','9999-12-31 00:00:00',0,1,2);
CREATE TABLE IF NOT EXISTS "starload_images_6" (
  "starload_revision" INTEGER,
  "starload_sign" INTEGER,
  "sale" INTEGER,
  "sold" TIMESTAMP TEXT,
  "amount" DECIMAL(9,2),
  "CustomerKey" INTEGER,
  "ClerkKey" INTEGER,
  "ProductKey" INTEGER,
  "ChannelKey" INTEGER,
  "DayKey" INTEGER,
  "RunId" INTEGER);
INSERT INTO starload_images_6 VALUES(2,-1,1,'2024-01-01 10:00:00',10.099999999999999644,1,1,1,2,20240101,1);
INSERT INTO starload_images_6 VALUES(2,1,1,'2024-01-01 10:00:00',11.109999999999999431,1,1,1,2,20240101,2);
INSERT INTO starload_images_6 VALUES(2,1,5,'2024-01-02 10:00:00',50.500000000000000001,5,1,1,2,20240102,2);
COMMIT;
