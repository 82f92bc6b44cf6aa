PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE Notes (note INTEGER PRIMARY KEY, body TEXT);
INSERT INTO Notes VALUES(1,'first');
CREATE TABLE IF NOT EXISTS "starload_format" (
  "version" INTEGER,
  PRIMARY KEY ("version")) WITHOUT ROWID;
INSERT INTO starload_format VALUES(2);
CREATE TABLE IF NOT EXISTS "starload_tables" (
  "id" INTEGER,
  "name" TEXT,
  "definition" TEXT,
  PRIMARY KEY ("id")) WITHOUT ROWID;
INSERT INTO starload_tables VALUES(1,'Day','{"kind":"calendar","fiscal_start":7,"revision":3,"untracked":3,"keep":"100 runs","columns":[{"name":"DateKey","type":"integer","role":"surrogate","history":"version"},{"name":"FullDate","type":"date","role":"key","history":"version"},{"name":"Year","type":"integer","role":"value","history":"overwrite"},{"name":"Quarter","type":"integer","role":"value","history":"overwrite"},{"name":"Month","type":"integer","role":"value","history":"overwrite"},{"name":"MonthName","type":"text","role":"value","history":"overwrite"},{"name":"DayOfMonth","type":"integer","role":"value","history":"overwrite"},{"name":"DayOfYear","type":"integer","role":"value","history":"overwrite"},{"name":"DayOfWeek","type":"integer","role":"value","history":"overwrite"},{"name":"DayName","type":"text","role":"value","history":"overwrite"},{"name":"IsoYear","type":"integer","role":"value","history":"overwrite"},{"name":"IsoWeek","type":"integer","role":"value","history":"overwrite"},{"name":"IsWeekend","type":"boolean","role":"value","history":"overwrite"},{"name":"FiscalYear","type":"integer","role":"value","history":"overwrite"},{"name":"FiscalQuarter","type":"integer","role":"value","history":"overwrite"}],"reads":[]}');
INSERT INTO starload_tables VALUES(2,'Channel','{"kind":"type 1 dimension","junk":1,"high_key":2,"revision":1,"untracked":1,"keep":"100 runs","columns":[{"name":"ChannelKey","type":"integer","role":"surrogate","history":"version"},{"name":"channel","type":"text","role":"key","history":"overwrite"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(3,'Product','{"kind":"type 1 dimension","high_key":3,"has_events":1,"revision":3,"untracked":3,"keep":"100 runs","columns":[{"name":"ProductKey","type":"integer","role":"surrogate","history":"version"},{"name":"code","type":"text","form":"lower","role":"key","history":"overwrite"},{"name":"label","type":"text","role":"value","history":"overwrite","label":"(none)"},{"name":"OldLabel","type":"text","role":"previous","history":"update","behind":"label"},{"name":"IsDeleted","type":"boolean","role":"deleted","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(4,'Customer','{"kind":"type 2 dimension","description":"Those who buy","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":18,"snapshot_at":"2024-01-05 00:00:00","key_before":18,"undoable_at":"2024-01-05 00:00:00","rewritable_at":"2023-09-01 00:00:00","revision":13,"untracked":12,"pruned":12,"is_taken_over":1,"has_old_keys":1,"old_high_key":9,"old_unknown":"-1","keep":"100 runs","columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version","is_personal":1},{"name":"OldCity","type":"text","role":"previous","history":"update","behind":"city"},{"name":"name","type":"text","role":"value","history":"overwrite","is_personal":1},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"grade","type":"text","role":"value","history":"version","is_implied":1,"was_absent":1,"is_absent":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"CustomerId","type":"integer","role":"durable","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(5,'Account','{"kind":"type 2 dimension","first_start":"1900-01-01 00:00:00","high_key":9,"has_events":1,"revision":6,"untracked":6,"keep":"100 runs","columns":[{"name":"AccountKey","type":"integer","role":"surrogate","history":"version"},{"name":"account","type":"text","form":"uuid","role":"key","history":"version"},{"name":"tier","type":"text","role":"value","history":"version"},{"name":"CustomerKey","type":"integer","role":"value","history":"version","dimension":"Customer","is_chained":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(6,'Clerk','{"kind":"type 2 dimension","day_zone":"UTC","high_key":3,"snapshot_at":"2024-01-03 00:00:00","snapshot_taken":"2024-01-03 02:00:00","key_before":2,"revision":3,"untracked":3,"keep":"100 runs","columns":[{"name":"ClerkKey","type":"integer","role":"surrogate","history":"version"},{"name":"clerk","type":"text","role":"key","history":"version"},{"name":"post","type":"text","role":"value","history":"version","former":"desk"},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(7,'Sales','{"kind":"fact","revision":9,"untracked":2,"pruned":8,"latest_fact":"2024-01-06 10:00:00","is_taken_over":1,"keep":"100 runs","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"doubled","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"AccountKey","type":"integer","role":"value","history":"overwrite","dimension":"Account","at":"sold","added_run":1},{"name":"CustomerKey","type":"integer","role":"through","history":"update","dimension":"Customer","references":"CustomerKey","behind":"AccountKey","path":[{"table":"Account","column":"CustomerKey"}]},{"name":"PayerId","type":"integer","role":"value","history":"overwrite","dimension":"Customer","is_durable":1,"added_run":1},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold","added_run":1},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product","added_run":1},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel","added_run":1},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(8,'Stock','{"kind":"fact","revision":3,"untracked":3,"keep":"100 runs","oldest":2,"past_start":1,"columns":[{"name":"depot","type":"text","role":"key","history":"overwrite"},{"name":"code","type":"text","role":"key","history":"overwrite"},{"name":"units","type":"decimal(21,2)","role":"value","history":"overwrite"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(9,'Visits','{"kind":"table","high_key":3,"revision":6,"untracked":6,"keep":"100 runs","columns":[{"name":"page","type":"text","role":"value","history":"overwrite","is_implied":1},{"name":"seconds","type":"float","role":"value","history":"overwrite","is_implied":1},{"name":"paid","type":"boolean","role":"value","history":"overwrite","is_implied":1},{"name":"starload_file","type":"integer","role":"file","history":"version"}],"reads":[]}');
INSERT INTO starload_tables VALUES(10,'Prices','{"kind":"table","revision":3,"untracked":3,"keep":"100 runs","is_replaced":1,"columns":[{"name":"code","type":"text","role":"value","history":"overwrite"},{"name":"terms","type":"text","form":"json","role":"value","history":"overwrite"}],"reads":[]}');
INSERT INTO starload_tables VALUES(11,'Notes','{"kind":"table","adopted":1,"revision":1,"untracked":1,"keep":"100 runs","oldest":1,"columns":[{"name":"note","type":"integer","role":"key","history":"overwrite"},{"name":"body","type":"text","role":"value","history":"overwrite","is_implied":1}],"reads":[]}');
INSERT INTO starload_tables VALUES(12,'Catalogue','{"kind":"table","revision":2,"untracked":2,"keep":"100 runs","columns":[{"name":"code","type":"text","role":"key","history":"overwrite"},{"name":"label","type":"text","role":"value","history":"overwrite"}],"reads":[]}');
INSERT INTO starload_tables VALUES(13,'ByCity','{"kind":"aggregate","formula":"Sales where ; city = 6 CustomerKey.city; sales = 0 ; revenue = 2 amount","revision":2,"untracked":2,"keep":"100 runs","oldest":6,"erased_run":6,"columns":[{"name":"city","type":"text","role":"key","history":"version"},{"name":"sales","type":"integer","role":"value","history":"version"},{"name":"revenue","type":"decimal(38,2)","role":"value","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[{"table":"Sales","revision":8},{"table":"Customer","revision":12}]}');
CREATE TABLE IF NOT EXISTS "starload_runs" (
  "run" INTEGER,
  "job" TEXT,
  "as_of" TIMESTAMP TEXT,
  "started" TIMESTAMP TEXT,
  "ended" TIMESTAMP TEXT,
  "status" TEXT,
  "kind" TEXT,
  PRIMARY KEY ("run")) WITHOUT ROWID;
INSERT INTO starload_runs VALUES(1,'every-feature','2024-01-01 00:00:00','2027-01-02 13:15:38.555135','2027-01-02 13:15:38.597634','ok','load');
INSERT INTO starload_runs VALUES(2,'every-feature','2024-01-03 02:00:00','2027-01-02 13:15:38.617971','2027-01-02 13:15:38.666515','ok','load');
INSERT INTO starload_runs VALUES(3,'every-feature','2024-01-03 00:00:00','2027-01-02 13:15:38.681526','2027-01-02 13:15:38.691770','ok','load');
INSERT INTO starload_runs VALUES(4,'every-feature','2024-01-04 00:00:00','2027-01-02 13:15:38.704040','2027-01-02 13:15:38.713309','ok','load');
INSERT INTO starload_runs VALUES(5,'every-feature','2027-01-02 13:15:38.725718','2027-01-02 13:15:38.725840','2027-01-02 13:15:38.734051','ok','retract');
INSERT INTO starload_runs VALUES(6,'every-feature','2027-01-02 13:15:38.746312','2027-01-02 13:15:38.746360','2027-01-02 13:15:38.755201','ok','erase');
INSERT INTO starload_runs VALUES(7,'every-feature','2024-01-04 00:00:00','2027-01-02 13:15:38.767213','2027-01-02 13:15:38.770045','ok','load');
INSERT INTO starload_runs VALUES(8,'every-feature','2027-01-02 13:15:38.781754','2027-01-02 13:15:38.782062','2027-01-02 13:15:38.785483','ok','undo');
INSERT INTO starload_runs VALUES(9,'every-feature','2024-01-05 00:00:00','2027-01-02 13:15:38.800448','2027-01-02 13:15:38.811921','ok','load');
CREATE TABLE IF NOT EXISTS "starload_steps" (
  "run" INTEGER,
  "place" INTEGER,
  "step" TEXT,
  "status" TEXT,
  "seconds" REAL,
  "watermark" TEXT,
  "message" TEXT,
  "checks" TEXT,
  "rows_read" INTEGER,
  "inserted" INTEGER,
  "updated" INTEGER,
  "expired" INTEGER,
  "deleted" INTEGER,
  "late" INTEGER,
  "repointed" INTEGER,
  "rejected" INTEGER,
  "rows_unknown" INTEGER,
  "filtered" INTEGER,
  PRIMARY KEY ("run", "place")) WITHOUT ROWID;
INSERT INTO starload_steps VALUES(1,1,'Day','ok',0.0,NULL,NULL,NULL,0,3,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,2,'Channel','ok',0.0,NULL,NULL,NULL,0,0,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,3,'Product','ok',0.0080000000000000001665,'2 at 2027-01-02 13:15:38.542000',NULL,NULL,2,2,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,4,'Customer','ok',0.0060000000000000001249,NULL,NULL,NULL,6,5,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,5,'Account','ok',0.0020000000000000000416,NULL,NULL,NULL,2,4,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,6,'Clerk','ok',0.0030000000000000000624,'2',NULL,NULL,2,2,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,7,'Sales','ok',0.0060000000000000001249,'3',NULL,'{"checks":[{"name":"refunds","status":"ok","rows":0}]}',4,4,0,0,0,3,0,0,1,0);
INSERT INTO starload_steps VALUES(1,8,'Stock','ok',0.0020000000000000000416,NULL,NULL,NULL,4,3,0,0,0,0,0,0,0,1);
INSERT INTO starload_steps VALUES(1,9,'Visits','ok',0.0010000000000000000208,NULL,NULL,NULL,1,1,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,10,'Prices','ok',0.0,NULL,NULL,NULL,1,1,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,11,'Notes','ok',0.0010000000000000000208,NULL,NULL,NULL,1,1,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,12,'Labels','ok',0.0010000000000000000208,NULL,NULL,NULL,2,2,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,13,'Catalogue','ok',0.0,NULL,NULL,NULL,2,2,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,14,'Large','ok',0.0,NULL,NULL,NULL,0,0,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(1,15,'ByCity','ok',0.0010000000000000000208,NULL,NULL,NULL,0,3,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,1,'Day','ok',0.0,NULL,NULL,NULL,0,0,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,2,'Channel','ok',0.0,NULL,NULL,NULL,0,0,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,3,'Product','ok',0.0089999999999999993199,'3 at 2027-01-02 13:15:38.604000',NULL,NULL,2,0,1,0,0,0,0,0,0,1);
INSERT INTO starload_steps VALUES(2,4,'Customer','ok',0.0060000000000000001249,NULL,NULL,NULL,4,2,3,2,0,0,1,0,0,0);
INSERT INTO starload_steps VALUES(2,5,'Account','ok',0.0040000000000000000832,NULL,NULL,NULL,1,1,0,1,0,0,1,0,0,0);
INSERT INTO starload_steps VALUES(2,6,'Clerk','ok',0.0060000000000000001249,'3','Renames the column desk of Clerk to post.',NULL,1,1,0,2,0,0,1,0,0,0);
INSERT INTO starload_steps VALUES(2,7,'Sales','ok',0.0030000000000000000624,'3',NULL,'{"checks":[{"name":"refunds","status":"ok","rows":0}]}',1,0,0,0,0,0,0,0,1,0);
INSERT INTO starload_steps VALUES(2,8,'Stock','ok',0.0030000000000000000624,NULL,replace('Converts units from integer to decimal(21,2).\nEnds the past of Stock: no run so far can be undone there.','\n',char(10)),NULL,3,0,0,0,1,0,0,0,0,1);
INSERT INTO starload_steps VALUES(2,9,'Visits','ok',0.0010000000000000000208,NULL,NULL,NULL,1,1,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,10,'Prices','ok',0.0010000000000000000208,NULL,NULL,NULL,1,1,0,0,1,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,11,'Notes','ok',0.0,NULL,NULL,NULL,0,0,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,12,'Labels','ok',0.0010000000000000000208,NULL,NULL,NULL,2,2,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,13,'Catalogue','ok',0.0010000000000000000208,NULL,NULL,NULL,2,0,1,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,14,'Large','ok',0.0,NULL,NULL,NULL,0,0,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(2,15,'ByCity','ok',0.0010000000000000000208,NULL,NULL,NULL,0,1,1,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(3,1,'Customer','ok',0.0080000000000000001665,NULL,NULL,NULL,3,2,0,1,0,0,1,0,0,0);
INSERT INTO starload_steps VALUES(4,1,'Customer','ok',0.0070000000000000001457,NULL,NULL,NULL,4,1,0,1,0,0,1,0,0,0);
INSERT INTO starload_steps VALUES(5,1,'Customer','ok',0.0060000000000000001249,NULL,NULL,NULL,0,0,1,0,1,0,1,0,0,0);
INSERT INTO starload_steps VALUES(6,1,'Customer','ok',0.0010000000000000000208,NULL,NULL,NULL,1,0,2,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(6,2,'ByCity','ok',0.0010000000000000000208,NULL,NULL,NULL,0,0,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(7,1,'Visits','ok',0.0010000000000000000208,NULL,NULL,NULL,1,1,0,0,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(8,1,'Visits','ok',0.0020000000000000000416,NULL,NULL,NULL,0,0,0,0,1,0,0,0,0,0);
INSERT INTO starload_steps VALUES(9,1,'Customer','ok',0.0040000000000000000832,NULL,NULL,NULL,3,0,4,1,0,0,0,0,0,0);
INSERT INTO starload_steps VALUES(9,2,'Sales','ok',0.0040000000000000000832,'6',NULL,'{"checks":[{"name":"refunds","status":"warned","rows":1}]}',4,1,1,0,0,0,0,1,1,0);
CREATE TABLE IF NOT EXISTS "starload_files" (
  "table_id" INTEGER,
  "entry" INTEGER,
  "file" INTEGER,
  "path" TEXT,
  "hash" TEXT,
  "stamp" TEXT,
  "run" INTEGER,
  "as_of" TIMESTAMP TEXT,
  "source" TEXT,
  "part" TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("table_id", "entry")) WITHOUT ROWID;
INSERT INTO starload_files VALUES(4,1,1,'in/customers_2024-01-01.csv','d52e0e2fdbf6cf3c7652bac0cee16e8e','114 1798895738.539535050 1798895738.539535050 11297218',1,'2024-01-01 00:00:00',NULL,NULL,1);
INSERT INTO starload_files VALUES(4,2,2,'in/customers_2024-01-03.csv','0a740d9b40d2d2ca8c59d925b1184a13','129 1798895738.606671524 1798895738.606671524 11297212',2,'2024-01-03 00:00:00',NULL,NULL,2);
INSERT INTO starload_files VALUES(4,3,3,'in/customers_2024-01-02.csv','0807a7517df0116f93eb154722a1ff3f','115 1798895738.667535056 - 11297213',3,'2024-01-02 00:00:00',NULL,NULL,3);
INSERT INTO starload_files VALUES(4,4,3,'in/customers_2024-01-02.csv','0807a7517df0116f93eb154722a1ff3f','115 1798895738.667535056 1798895738.667535056 11297213',4,'2024-01-02 00:00:00',NULL,NULL,4);
INSERT INTO starload_files VALUES(4,5,4,'in/customers_2024-01-04.csv','0de9e0d8c64831c593f43f51a637a796','132 1798895738.691535057 - 11297304',4,'2024-01-04 00:00:00',NULL,NULL,4);
INSERT INTO starload_files VALUES(4,6,4,'in/customers_2024-01-04.csv','0de9e0d8c64831c593f43f51a637a796','132 1798895738.691535057 1798895738.691535057 11297304',9,'2024-01-04 00:00:00',NULL,NULL,9);
INSERT INTO starload_files VALUES(4,7,5,'in/customers_2024-01-05.csv','ae42fa4d93e1fb0a4b60b73f20ce0dbf','104 1798895738.790284310 - 11297300',9,'2024-01-05 00:00:00',NULL,NULL,9);
INSERT INTO starload_files VALUES(5,1,1,'in/accounts_1.csv','14067c9ca28cf5a3ead00831c857153a','167 1798895738.539535050 1798895738.539535050 11297241',1,'2024-01-01 00:00:00',NULL,NULL,1);
INSERT INTO starload_files VALUES(5,2,2,'in/accounts_2.csv','7c01e29691afc4af1c9981dd8e82a5bc','95 1798895738.606671524 1798895738.606671524 11297297',2,'2024-01-03 02:00:00',NULL,NULL,2);
INSERT INTO starload_files VALUES(9,1,1,'in/visits_1.csv','4703cccd6534763bcc4653fc379c93a0','32 1798895738.539535050 1798895738.539535050 11297252',1,'2024-01-01 00:00:00',NULL,NULL,1);
INSERT INTO starload_files VALUES(9,2,2,'in/visits_2.csv','fe88068a5c5bc9faaf18fe734a5a290a','33 1798895738.606671524 1798895738.606671524 11297301',2,'2024-01-03 02:00:00',NULL,NULL,2);
INSERT INTO starload_files VALUES(11,1,1,'in/notes_1.csv','987309e9679c32464e353ad3315b312a','18 1798895738.539535050 1798895738.539535050 11297267',1,'2024-01-01 00:00:00',NULL,NULL,1);
CREATE TABLE IF NOT EXISTS "starload_late" (
  "table_id" INTEGER,
  "surrogate" INTEGER,
  "completed_at" TIMESTAMP TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("table_id", "surrogate")) WITHOUT ROWID;
INSERT INTO starload_late VALUES(3,3,NULL,1);
CREATE TABLE IF NOT EXISTS "starload_rejects" (
  "run" INTEGER,
  "step" TEXT,
  "number" INTEGER,
  "place" TEXT,
  "cause" TEXT,
  "content" TEXT,
  PRIMARY KEY ("run", "step", "number")) WITHOUT ROWID;
INSERT INTO starload_rejects VALUES(9,'Sales',1,'row 3','nothing was sold','sale=5, sold=2024-01-02 10:00:00, amount=0.00, account=aaaaaaaa-0000-0000-0000-000000000001, payer=ann, clerk=kim, code=bell, channel=web, the value of doubled=NULL');
CREATE TABLE IF NOT EXISTS "starload_sources" (
  "table_id" INTEGER,
  "source" TEXT,
  "measure" TEXT,
  "reached" TEXT,
  "taken" TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("table_id", "source")) WITHOUT ROWID;
INSERT INTO starload_sources VALUES(3,replace('9bcb1dc09bb29dc3a9f0006a4a43ebf7adf8ba28d9020ba53e3cbacd5ddd4022\nevery-feature\n/tmp/format-2','\n',char(10)),'capture eff56bd51790bfee of products','3 at 2027-01-02 13:15:38.604000',replace('+code\n+label','\n',char(10)),2);
INSERT INTO starload_sources VALUES(5,'files of every-feature',NULL,NULL,replace('+account\n+tier\n+CustomerKey','\n',char(10)),1);
INSERT INTO starload_sources VALUES(6,replace('97b5a0e7ff34f1071f5f8ea998512af8fa53d07844373d8039aa1b24761e9c2b\nevery-feature\n/tmp/format-2','\n',char(10)),'modified','3',replace('+clerk from clerk\n+post from desk','\n',char(10)),2);
INSERT INTO starload_sources VALUES(7,replace('1a9304d8fd24d3771751841cfa404b88390228dcdaf6d75bc0dead8d9c3a1bf9\nevery-feature\n/tmp/format-2','\n',char(10)),'modified','6',replace('+sale from sale\n+sold from sold\n+amount from amount\n+doubled from amount*2\n+AccountKey from account\n+PayerId from payer\n+ClerkKey from clerk\n+ProductKey from code\n+ChannelKey from channel\n+DayKey from sold','\n',char(10)),9);
INSERT INTO starload_sources VALUES(11,'files of every-feature',NULL,NULL,replace('+note\n+body\n*','\n',char(10)),1);
CREATE TABLE IF NOT EXISTS "starload_snapshots" (
  "table_id" INTEGER,
  "as_of" TIMESTAMP TEXT,
  "run" INTEGER,
  "key_before" INTEGER,
  "key_after" INTEGER,
  "starload_run" INTEGER,
  PRIMARY KEY ("table_id", "as_of")) WITHOUT ROWID;
INSERT INTO starload_snapshots VALUES(4,'2024-01-01 00:00:00',1,9,11,1);
INSERT INTO starload_snapshots VALUES(4,'2024-01-02 00:00:00',3,17,17,3);
INSERT INTO starload_snapshots VALUES(4,'2024-01-03 00:00:00',2,13,15,2);
INSERT INTO starload_snapshots VALUES(4,'2024-01-05 00:00:00',9,18,18,9);
INSERT INTO starload_snapshots VALUES(6,'2024-01-01 00:00:00',1,0,2,1);
INSERT INTO starload_snapshots VALUES(6,'2024-01-03 00:00:00',2,2,3,2);
CREATE TABLE IF NOT EXISTS "starload_touched" (
  "name" TEXT,
  "run" INTEGER,
  "place" INTEGER,
  "is_loaded" BOOLEAN,
  "effect" TEXT,
  "restored_to" INTEGER,
  "definition" TEXT,
  PRIMARY KEY ("name", "run", "place")) WITHOUT ROWID;
INSERT INTO starload_touched VALUES('account',1,5,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('account',2,4,0,'rows',NULL,'{"kind":"type 2 dimension","first_start":"1900-01-01 00:00:00","high_key":4,"has_events":1,"revision":1,"untracked":1,"keep":"100 runs","columns":[{"name":"AccountKey","type":"integer","role":"surrogate","history":"version"},{"name":"account","type":"text","form":"uuid","role":"key","history":"version"},{"name":"tier","type":"text","role":"value","history":"version"},{"name":"CustomerKey","type":"integer","role":"value","history":"version","dimension":"Customer","is_chained":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('account',2,5,1,'rows',NULL,'{"kind":"type 2 dimension","first_start":"1900-01-01 00:00:00","high_key":5,"has_events":1,"revision":2,"untracked":2,"keep":"100 runs","columns":[{"name":"AccountKey","type":"integer","role":"surrogate","history":"version"},{"name":"account","type":"text","form":"uuid","role":"key","history":"version"},{"name":"tier","type":"text","role":"value","history":"version"},{"name":"CustomerKey","type":"integer","role":"value","history":"version","dimension":"Customer","is_chained":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('account',3,1,0,'rows',NULL,'{"kind":"type 2 dimension","first_start":"1900-01-01 00:00:00","high_key":6,"has_events":1,"revision":3,"untracked":3,"keep":"100 runs","columns":[{"name":"AccountKey","type":"integer","role":"surrogate","history":"version"},{"name":"account","type":"text","form":"uuid","role":"key","history":"version"},{"name":"tier","type":"text","role":"value","history":"version"},{"name":"CustomerKey","type":"integer","role":"value","history":"version","dimension":"Customer","is_chained":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('account',4,1,0,'rows',NULL,'{"kind":"type 2 dimension","first_start":"1900-01-01 00:00:00","high_key":8,"has_events":1,"revision":4,"untracked":4,"keep":"100 runs","columns":[{"name":"AccountKey","type":"integer","role":"surrogate","history":"version"},{"name":"account","type":"text","form":"uuid","role":"key","history":"version"},{"name":"tier","type":"text","role":"value","history":"version"},{"name":"CustomerKey","type":"integer","role":"value","history":"version","dimension":"Customer","is_chained":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('account',5,1,0,'rows',NULL,'{"kind":"type 2 dimension","first_start":"1900-01-01 00:00:00","high_key":9,"has_events":1,"revision":5,"untracked":5,"keep":"100 runs","columns":[{"name":"AccountKey","type":"integer","role":"surrogate","history":"version"},{"name":"account","type":"text","form":"uuid","role":"key","history":"version"},{"name":"tier","type":"text","role":"value","history":"version"},{"name":"CustomerKey","type":"integer","role":"value","history":"version","dimension":"Customer","is_chained":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('bycity',1,15,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('bycity',2,15,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('bycity',6,1,0,'state',NULL,NULL);
INSERT INTO starload_touched VALUES('catalogue',1,13,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('catalogue',2,13,1,'rows',NULL,'{"kind":"table","revision":1,"untracked":1,"keep":"100 runs","columns":[{"name":"code","type":"text","role":"key","history":"overwrite"},{"name":"label","type":"text","role":"value","history":"overwrite"}],"reads":[]}');
INSERT INTO starload_touched VALUES('channel',1,2,1,'state',NULL,NULL);
INSERT INTO starload_touched VALUES('channel',1,7,0,'rows',NULL,'{"kind":"type 1 dimension","junk":1,"keep":"100 runs","columns":[{"name":"ChannelKey","type":"integer","role":"surrogate","history":"version"},{"name":"channel","type":"text","role":"key","history":"overwrite"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('channel',2,2,1,'none',NULL,NULL);
INSERT INTO starload_touched VALUES('clerk',1,6,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('clerk',1,7,0,'rows',NULL,'{"kind":"type 2 dimension","day_zone":"UTC","high_key":2,"snapshot_at":"2024-01-01 00:00:00","snapshot_taken":"2024-01-01 00:00:00","revision":1,"untracked":1,"keep":"100 runs","columns":[{"name":"ClerkKey","type":"integer","role":"surrogate","history":"version"},{"name":"clerk","type":"text","role":"key","history":"version"},{"name":"post","type":"text","role":"value","history":"version","former":"desk"},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('clerk',2,6,1,'rows',NULL,'{"kind":"type 2 dimension","day_zone":"UTC","high_key":2,"snapshot_at":"2024-01-01 00:00:00","snapshot_taken":"2024-01-01 00:00:00","revision":2,"untracked":2,"keep":"100 runs","columns":[{"name":"ClerkKey","type":"integer","role":"surrogate","history":"version"},{"name":"clerk","type":"text","role":"key","history":"version"},{"name":"post","type":"text","role":"value","history":"version","former":"desk"},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('customer',1,4,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('customer',1,7,0,'rows',NULL,'{"kind":"type 2 dimension","description":"Those who buy","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":11,"snapshot_at":"2024-01-01 00:00:00","key_before":9,"undoable_at":"2024-01-01 00:00:00","rewritable_at":"2023-09-01 00:00:00","revision":4,"untracked":4,"is_taken_over":1,"has_old_keys":1,"old_high_key":9,"old_unknown":"-1","keep":"100 runs","columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version","is_personal":1},{"name":"OldCity","type":"text","role":"previous","history":"update","behind":"city"},{"name":"name","type":"text","role":"value","history":"overwrite","is_personal":1},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"grade","type":"text","role":"value","history":"version","is_implied":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"CustomerId","type":"integer","role":"durable","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('customer',2,4,1,'rows',NULL,'{"kind":"type 2 dimension","description":"Those who buy","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":13,"snapshot_at":"2024-01-01 00:00:00","key_before":9,"undoable_at":"2024-01-01 00:00:00","rewritable_at":"2023-09-01 00:00:00","revision":6,"untracked":6,"is_taken_over":1,"has_old_keys":1,"old_high_key":9,"old_unknown":"-1","keep":"100 runs","columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version","is_personal":1},{"name":"OldCity","type":"text","role":"previous","history":"update","behind":"city"},{"name":"name","type":"text","role":"value","history":"overwrite","is_personal":1},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"grade","type":"text","role":"value","history":"version","is_implied":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"CustomerId","type":"integer","role":"durable","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('customer',3,1,1,'rows',NULL,'{"kind":"type 2 dimension","description":"Those who buy","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":15,"snapshot_at":"2024-01-03 00:00:00","key_before":13,"undoable_at":"2024-01-03 00:00:00","rewritable_at":"2023-09-01 00:00:00","revision":7,"untracked":6,"pruned":7,"is_taken_over":1,"has_old_keys":1,"old_high_key":9,"old_unknown":"-1","keep":"100 runs","columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version","is_personal":1},{"name":"OldCity","type":"text","role":"previous","history":"update","behind":"city"},{"name":"name","type":"text","role":"value","history":"overwrite","is_personal":1},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"grade","type":"text","role":"value","history":"version","is_implied":1,"was_absent":1,"is_absent":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"CustomerId","type":"integer","role":"durable","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('customer',4,1,1,'rows',NULL,'{"kind":"type 2 dimension","description":"Those who buy","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":17,"snapshot_at":"2024-01-03 00:00:00","key_before":13,"undoable_at":"2024-01-03 00:00:00","rewritable_at":"2023-09-01 00:00:00","revision":8,"untracked":6,"pruned":7,"is_taken_over":1,"has_old_keys":1,"old_high_key":9,"old_unknown":"-1","keep":"100 runs","columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version","is_personal":1},{"name":"OldCity","type":"text","role":"previous","history":"update","behind":"city"},{"name":"name","type":"text","role":"value","history":"overwrite","is_personal":1},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"grade","type":"text","role":"value","history":"version","is_implied":1,"was_absent":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"CustomerId","type":"integer","role":"durable","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('customer',5,1,1,'rows',NULL,'{"kind":"type 2 dimension","description":"Those who buy","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":18,"snapshot_at":"2024-01-04 00:00:00","key_before":17,"undoable_at":"2024-01-04 00:00:00","rewritable_at":"2023-09-01 00:00:00","revision":9,"untracked":6,"pruned":7,"is_taken_over":1,"has_old_keys":1,"old_high_key":9,"old_unknown":"-1","keep":"100 runs","columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version","is_personal":1},{"name":"OldCity","type":"text","role":"previous","history":"update","behind":"city"},{"name":"name","type":"text","role":"value","history":"overwrite","is_personal":1},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"grade","type":"text","role":"value","history":"version","is_implied":1,"was_absent":1,"is_absent":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"CustomerId","type":"integer","role":"durable","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('customer',6,1,0,'rows',NULL,'{"kind":"type 2 dimension","description":"Those who buy","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":18,"snapshot_at":"2024-01-03 00:00:00","key_before":18,"rewritable_at":"2023-09-01 00:00:00","revision":10,"untracked":6,"pruned":7,"is_taken_over":1,"has_old_keys":1,"old_high_key":9,"old_unknown":"-1","keep":"100 runs","columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version","is_personal":1},{"name":"OldCity","type":"text","role":"previous","history":"update","behind":"city"},{"name":"name","type":"text","role":"value","history":"overwrite","is_personal":1},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"grade","type":"text","role":"value","history":"version","is_implied":1,"was_absent":1,"is_absent":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"CustomerId","type":"integer","role":"durable","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('customer',9,1,1,'rows',NULL,'{"kind":"type 2 dimension","description":"Those who buy","open_end":"9999-12-31 00:00:00","first_start":"1900-01-01 00:00:00","high_key":18,"snapshot_at":"2024-01-03 00:00:00","key_before":18,"rewritable_at":"2023-09-01 00:00:00","revision":12,"untracked":12,"pruned":7,"is_taken_over":1,"has_old_keys":1,"old_high_key":9,"old_unknown":"-1","keep":"100 runs","columns":[{"name":"CustomerKey","type":"integer","role":"surrogate","history":"version"},{"name":"id","type":"text","role":"key","history":"version"},{"name":"city","type":"text","role":"value","history":"version","is_personal":1},{"name":"OldCity","type":"text","role":"previous","history":"update","behind":"city"},{"name":"name","type":"text","role":"value","history":"overwrite","is_personal":1},{"name":"phone","type":"text","role":"value","history":"update"},{"name":"JoinedKey","type":"integer","role":"value","history":"fixed","dimension":"Day"},{"name":"grade","type":"text","role":"value","history":"version","is_implied":1,"was_absent":1,"is_absent":1},{"name":"StartDate","type":"timestamp","role":"start","history":"version"},{"name":"EndDate","type":"timestamp","role":"end","history":"version"},{"name":"IsLateArriving","type":"boolean","role":"late","history":"version"},{"name":"IsCurrent","type":"boolean","role":"current","history":"version"},{"name":"CustomerId","type":"integer","role":"durable","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('day',1,1,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('day',1,7,0,'rows',NULL,'{"kind":"calendar","fiscal_start":7,"revision":1,"untracked":1,"keep":"100 runs","columns":[{"name":"DateKey","type":"integer","role":"surrogate","history":"version"},{"name":"FullDate","type":"date","role":"key","history":"version"},{"name":"Year","type":"integer","role":"value","history":"overwrite"},{"name":"Quarter","type":"integer","role":"value","history":"overwrite"},{"name":"Month","type":"integer","role":"value","history":"overwrite"},{"name":"MonthName","type":"text","role":"value","history":"overwrite"},{"name":"DayOfMonth","type":"integer","role":"value","history":"overwrite"},{"name":"DayOfYear","type":"integer","role":"value","history":"overwrite"},{"name":"DayOfWeek","type":"integer","role":"value","history":"overwrite"},{"name":"DayName","type":"text","role":"value","history":"overwrite"},{"name":"IsoYear","type":"integer","role":"value","history":"overwrite"},{"name":"IsoWeek","type":"integer","role":"value","history":"overwrite"},{"name":"IsWeekend","type":"boolean","role":"value","history":"overwrite"},{"name":"FiscalYear","type":"integer","role":"value","history":"overwrite"},{"name":"FiscalQuarter","type":"integer","role":"value","history":"overwrite"}],"reads":[]}');
INSERT INTO starload_touched VALUES('day',2,1,1,'none',NULL,NULL);
INSERT INTO starload_touched VALUES('notes',1,11,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('notes',2,11,1,'none',NULL,NULL);
INSERT INTO starload_touched VALUES('prices',1,10,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('prices',2,10,1,'rows',NULL,'{"kind":"table","revision":1,"untracked":1,"keep":"100 runs","is_replaced":1,"columns":[{"name":"code","type":"text","role":"value","history":"overwrite"},{"name":"terms","type":"text","form":"json","role":"value","history":"overwrite"}],"reads":[]}');
INSERT INTO starload_touched VALUES('product',1,3,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('product',1,7,0,'rows',NULL,'{"kind":"type 1 dimension","high_key":2,"has_events":1,"revision":1,"untracked":1,"keep":"100 runs","columns":[{"name":"ProductKey","type":"integer","role":"surrogate","history":"version"},{"name":"code","type":"text","form":"lower","role":"key","history":"overwrite"},{"name":"label","type":"text","role":"value","history":"overwrite","label":"(none)"},{"name":"OldLabel","type":"text","role":"previous","history":"update","behind":"label"},{"name":"IsDeleted","type":"boolean","role":"deleted","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('product',2,3,1,'rows',NULL,'{"kind":"type 1 dimension","high_key":3,"has_events":1,"revision":2,"untracked":2,"keep":"100 runs","columns":[{"name":"ProductKey","type":"integer","role":"surrogate","history":"version"},{"name":"code","type":"text","form":"lower","role":"key","history":"overwrite"},{"name":"label","type":"text","role":"value","history":"overwrite","label":"(none)"},{"name":"OldLabel","type":"text","role":"previous","history":"update","behind":"label"},{"name":"IsDeleted","type":"boolean","role":"deleted","history":"version"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('sales',1,7,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('sales',2,4,0,'rows',NULL,'{"kind":"fact","revision":2,"untracked":2,"latest_fact":"2024-01-06 10:00:00","is_taken_over":1,"keep":"100 runs","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"doubled","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"AccountKey","type":"integer","role":"value","history":"overwrite","dimension":"Account","at":"sold","added_run":1},{"name":"CustomerKey","type":"integer","role":"through","history":"update","dimension":"Customer","references":"CustomerKey","behind":"AccountKey","path":[{"table":"Account","column":"CustomerKey"}]},{"name":"PayerId","type":"integer","role":"value","history":"overwrite","dimension":"Customer","is_durable":1,"added_run":1},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold","added_run":1},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product","added_run":1},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel","added_run":1},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('sales',2,5,0,'rows',NULL,'{"kind":"fact","revision":3,"untracked":2,"pruned":2,"latest_fact":"2024-01-06 10:00:00","is_taken_over":1,"keep":"100 runs","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"doubled","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"AccountKey","type":"integer","role":"value","history":"overwrite","dimension":"Account","at":"sold","added_run":1},{"name":"CustomerKey","type":"integer","role":"through","history":"update","dimension":"Customer","references":"CustomerKey","behind":"AccountKey","path":[{"table":"Account","column":"CustomerKey"}]},{"name":"PayerId","type":"integer","role":"value","history":"overwrite","dimension":"Customer","is_durable":1,"added_run":1},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold","added_run":1},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product","added_run":1},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel","added_run":1},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('sales',2,6,0,'rows',NULL,'{"kind":"fact","revision":4,"untracked":2,"pruned":2,"latest_fact":"2024-01-06 10:00:00","is_taken_over":1,"keep":"100 runs","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"doubled","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"AccountKey","type":"integer","role":"value","history":"overwrite","dimension":"Account","at":"sold","added_run":1},{"name":"CustomerKey","type":"integer","role":"through","history":"update","dimension":"Customer","references":"CustomerKey","behind":"AccountKey","path":[{"table":"Account","column":"CustomerKey"}]},{"name":"PayerId","type":"integer","role":"value","history":"overwrite","dimension":"Customer","is_durable":1,"added_run":1},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold","added_run":1},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product","added_run":1},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel","added_run":1},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('sales',2,7,1,'none',NULL,NULL);
INSERT INTO starload_touched VALUES('sales',3,1,0,'rows',NULL,'{"kind":"fact","revision":5,"untracked":2,"pruned":5,"latest_fact":"2024-01-06 10:00:00","is_taken_over":1,"keep":"100 runs","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"doubled","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"AccountKey","type":"integer","role":"value","history":"overwrite","dimension":"Account","at":"sold","added_run":1},{"name":"CustomerKey","type":"integer","role":"through","history":"update","dimension":"Customer","references":"CustomerKey","behind":"AccountKey","path":[{"table":"Account","column":"CustomerKey"}]},{"name":"PayerId","type":"integer","role":"value","history":"overwrite","dimension":"Customer","is_durable":1,"added_run":1},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold","added_run":1},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product","added_run":1},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel","added_run":1},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('sales',4,1,0,'rows',NULL,'{"kind":"fact","revision":6,"untracked":2,"pruned":5,"latest_fact":"2024-01-06 10:00:00","is_taken_over":1,"keep":"100 runs","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"doubled","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"AccountKey","type":"integer","role":"value","history":"overwrite","dimension":"Account","at":"sold","added_run":1},{"name":"CustomerKey","type":"integer","role":"through","history":"update","dimension":"Customer","references":"CustomerKey","behind":"AccountKey","path":[{"table":"Account","column":"CustomerKey"}]},{"name":"PayerId","type":"integer","role":"value","history":"overwrite","dimension":"Customer","is_durable":1,"added_run":1},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold","added_run":1},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product","added_run":1},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel","added_run":1},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('sales',5,1,0,'rows',NULL,'{"kind":"fact","revision":7,"untracked":2,"pruned":5,"latest_fact":"2024-01-06 10:00:00","is_taken_over":1,"keep":"100 runs","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"doubled","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"AccountKey","type":"integer","role":"value","history":"overwrite","dimension":"Account","at":"sold","added_run":1},{"name":"CustomerKey","type":"integer","role":"through","history":"update","dimension":"Customer","references":"CustomerKey","behind":"AccountKey","path":[{"table":"Account","column":"CustomerKey"}]},{"name":"PayerId","type":"integer","role":"value","history":"overwrite","dimension":"Customer","is_durable":1,"added_run":1},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold","added_run":1},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product","added_run":1},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel","added_run":1},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('sales',9,2,1,'rows',NULL,'{"kind":"fact","revision":8,"untracked":2,"pruned":8,"latest_fact":"2024-01-06 10:00:00","is_taken_over":1,"keep":"100 runs","columns":[{"name":"sale","type":"integer","role":"key","history":"overwrite"},{"name":"sold","type":"timestamp","role":"value","history":"overwrite"},{"name":"amount","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"doubled","type":"decimal(9,2)","role":"value","history":"overwrite"},{"name":"AccountKey","type":"integer","role":"value","history":"overwrite","dimension":"Account","at":"sold","added_run":1},{"name":"CustomerKey","type":"integer","role":"through","history":"update","dimension":"Customer","references":"CustomerKey","behind":"AccountKey","path":[{"table":"Account","column":"CustomerKey"}]},{"name":"PayerId","type":"integer","role":"value","history":"overwrite","dimension":"Customer","is_durable":1,"added_run":1},{"name":"ClerkKey","type":"integer","role":"value","history":"overwrite","dimension":"Clerk","at":"sold","added_run":1},{"name":"ProductKey","type":"integer","role":"value","history":"overwrite","dimension":"Product","added_run":1},{"name":"ChannelKey","type":"integer","role":"value","history":"overwrite","dimension":"Channel","added_run":1},{"name":"DayKey","type":"integer","role":"value","history":"overwrite","dimension":"Day"},{"name":"RunId","type":"integer","role":"run","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('stock',1,8,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('stock',2,8,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('visits',1,9,1,'rows',NULL,NULL);
INSERT INTO starload_touched VALUES('visits',2,9,1,'rows',NULL,'{"kind":"table","high_key":1,"revision":1,"untracked":1,"keep":"100 runs","columns":[{"name":"page","type":"text","role":"value","history":"overwrite","is_implied":1},{"name":"seconds","type":"float","role":"value","history":"overwrite","is_implied":1},{"name":"paid","type":"boolean","role":"value","history":"overwrite","is_implied":1},{"name":"starload_file","type":"integer","role":"file","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('visits',7,1,1,'rows',NULL,'{"kind":"table","high_key":2,"revision":2,"untracked":2,"keep":"100 runs","columns":[{"name":"page","type":"text","role":"value","history":"overwrite","is_implied":1},{"name":"seconds","type":"float","role":"value","history":"overwrite","is_implied":1},{"name":"paid","type":"boolean","role":"value","history":"overwrite","is_implied":1},{"name":"starload_file","type":"integer","role":"file","history":"version"}],"reads":[]}');
INSERT INTO starload_touched VALUES('visits',8,1,0,'rows',6,'{"kind":"table","high_key":3,"revision":3,"untracked":3,"keep":"100 runs","columns":[{"name":"page","type":"text","role":"value","history":"overwrite","is_implied":1},{"name":"seconds","type":"float","role":"value","history":"overwrite","is_implied":1},{"name":"paid","type":"boolean","role":"value","history":"overwrite","is_implied":1},{"name":"starload_file","type":"integer","role":"file","history":"version"}],"reads":[]}');
CREATE TABLE IF NOT EXISTS "starload_undone" (
  "undo" INTEGER,
  "run" INTEGER,
  PRIMARY KEY ("undo", "run")) WITHOUT ROWID;
INSERT INTO starload_undone VALUES(8,7);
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
INSERT INTO Day VALUES(20230701,'2023-07-01',2023,3,7,'July',1,182,6,'Saturday',2023,26,1,2024,1);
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
  "OldLabel" TEXT,
  "IsDeleted" BOOLEAN,
  "RunId" INTEGER,
  CONSTRAINT starload_3_surrogate PRIMARY KEY ("ProductKey"),
  CONSTRAINT starload_3_key UNIQUE ("code"));
INSERT INTO Product VALUES(1,'bell','Steel bell','Bell',0,2);
INSERT INTO Product VALUES(2,'pump','Pump',NULL,0,1);
INSERT INTO Product VALUES(3,'horn','(none)',NULL,0,1);
CREATE TABLE IF NOT EXISTS "starload_events_3" (
  "code" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_order" TEXT,
  "starload_deleted" BOOLEAN,
  "starload_until" TIMESTAMP TEXT,
  "label" TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("code", "starload_at", "starload_order")) WITHOUT ROWID;
INSERT INTO starload_events_3 VALUES('bell','2027-01-02 13:15:38.542000','20113insert',0,NULL,'Bell',1);
INSERT INTO starload_events_3 VALUES('bell','2027-01-02 13:15:38.604000','20133update_postimage',0,NULL,'Steel bell',2);
INSERT INTO starload_events_3 VALUES('pump','2027-01-02 13:15:38.542000','20123insert',0,NULL,'Pump',1);
CREATE TABLE IF NOT EXISTS "Customer" (
  "CustomerKey" INTEGER,
  "id" TEXT,
  "city" TEXT,
  "OldCity" TEXT,
  "name" TEXT,
  "phone" TEXT,
  "JoinedKey" INTEGER,
  "grade" TEXT,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "IsCurrent" BOOLEAN,
  "CustomerId" INTEGER,
  "RunId" INTEGER,
  CONSTRAINT starload_4_surrogate PRIMARY KEY ("CustomerKey"),
  CONSTRAINT starload_4_key UNIQUE ("id", "StartDate"));
INSERT INTO Customer VALUES(-1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL,-1,1);
INSERT INTO Customer VALUES(7,'ann','Ripon',NULL,'Annie','1',20240101,'A','1900-01-01 00:00:00','2023-06-01 00:00:00',0,0,7,9);
INSERT INTO Customer VALUES(8,'ann','Ripon',NULL,'Annie','1',20240101,'A','2023-06-01 00:00:00','2023-09-01 00:00:00',0,0,7,9);
INSERT INTO Customer VALUES(9,'ann','Leeds','Ripon','Annie','1',20240101,'A','2023-09-01 00:00:00','2024-01-03 00:00:00',0,0,7,9);
INSERT INTO Customer VALUES(10,'bob','York',NULL,'Bob','2',20240102,'B','1900-01-01 00:00:00','2024-01-02 00:00:00',0,0,10,3);
INSERT INTO Customer VALUES(11,'cy',NULL,NULL,NULL,'5',20240101,'C','1900-01-01 00:00:00','2024-01-03 00:00:00',0,0,11,6);
INSERT INTO Customer VALUES(12,'yan','Bath',NULL,'Yan','3',20240102,NULL,'1900-01-01 00:00:00','2024-01-05 00:00:00',0,0,12,9);
INSERT INTO Customer VALUES(13,'zed',NULL,NULL,NULL,NULL,NULL,NULL,'1900-01-01 00:00:00','9999-12-31 00:00:00',1,1,13,1);
INSERT INTO Customer VALUES(14,'ann','Hull','Leeds','Annie','9',20240101,NULL,'2024-01-03 00:00:00','9999-12-31 00:00:00',0,1,7,9);
INSERT INTO Customer VALUES(15,'cy',NULL,NULL,NULL,'5',20240101,NULL,'2024-01-03 00:00:00','9999-12-31 00:00:00',0,1,11,6);
INSERT INTO Customer VALUES(16,'bob','Otley','York','Bob','2',20240102,'B','2024-01-02 00:00:00','2024-01-03 00:00:00',0,0,10,3);
INSERT INTO Customer VALUES(17,'bob','York','Otley','Bob','2',20240102,'B','2024-01-03 00:00:00','9999-12-31 00:00:00',0,1,10,3);
CREATE TABLE IF NOT EXISTS "starload_initial_4" (
  "id" TEXT,
  "starload_key" INTEGER,
  "starload_at" TIMESTAMP TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("id", "starload_key")) WITHOUT ROWID;
INSERT INTO starload_initial_4 VALUES('ann',7,'2023-01-01 00:00:00',1);
INSERT INTO starload_initial_4 VALUES('ann',8,'2023-06-01 00:00:00',1);
INSERT INTO starload_initial_4 VALUES('ann',9,'2023-09-01 00:00:00',1);
CREATE TABLE IF NOT EXISTS "starload_past_4" (
  "starload_ended" INTEGER,
  "CustomerKey" INTEGER,
  "id" TEXT,
  "city" TEXT,
  "OldCity" TEXT,
  "name" TEXT,
  "phone" TEXT,
  "JoinedKey" INTEGER,
  "grade" TEXT,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "IsCurrent" BOOLEAN,
  "CustomerId" INTEGER,
  "RunId" INTEGER);
INSERT INTO starload_past_4 VALUES(2,7,'ann','Ripon',NULL,'Ann','1',20240101,'A','1900-01-01 00:00:00','2023-06-01 00:00:00',0,0,7,1);
INSERT INTO starload_past_4 VALUES(2,8,'ann','Ripon',NULL,'Ann','1',20240101,'A','2023-06-01 00:00:00','2023-09-01 00:00:00',0,0,7,1);
INSERT INTO starload_past_4 VALUES(2,9,'ann','Leeds','Ripon','Ann','1',20240101,'A','2023-09-01 00:00:00','9999-12-31 00:00:00',0,1,7,1);
INSERT INTO starload_past_4 VALUES(2,11,'cy',NULL,NULL,NULL,'5',20240101,'C','1900-01-01 00:00:00','9999-12-31 00:00:00',0,1,11,1);
INSERT INTO starload_past_4 VALUES(2,12,'yan',NULL,NULL,NULL,NULL,NULL,NULL,'1900-01-01 00:00:00','9999-12-31 00:00:00',1,1,12,1);
INSERT INTO starload_past_4 VALUES(3,10,'bob','York',NULL,'Bob','2',20240102,'B','1900-01-01 00:00:00','9999-12-31 00:00:00',0,1,10,1);
INSERT INTO starload_past_4 VALUES(4,14,'ann','Hull','Leeds','Anne','1',20240101,NULL,'2024-01-03 00:00:00','9999-12-31 00:00:00',0,1,7,2);
INSERT INTO starload_past_4 VALUES(5,14,'ann','Hull','Leeds','Anne','1',20240101,NULL,'2024-01-03 00:00:00','2024-01-04 00:00:00',0,0,7,4);
INSERT INTO starload_past_4 VALUES(5,18,'ann','Nowhere','Hull','Anne','1',20240101,NULL,'2024-01-04 00:00:00','9999-12-31 00:00:00',0,1,7,4);
INSERT INTO starload_past_4 VALUES(6,11,'cy',NULL,NULL,NULL,'5',20240101,'C','1900-01-01 00:00:00','2024-01-03 00:00:00',0,0,11,2);
INSERT INTO starload_past_4 VALUES(6,15,'cy',NULL,NULL,NULL,'5',20240101,NULL,'2024-01-03 00:00:00','9999-12-31 00:00:00',0,1,11,2);
INSERT INTO starload_past_4 VALUES(9,7,'ann','Ripon',NULL,'Anne','1',20240101,'A','1900-01-01 00:00:00','2023-06-01 00:00:00',0,0,7,2);
INSERT INTO starload_past_4 VALUES(9,8,'ann','Ripon',NULL,'Anne','1',20240101,'A','2023-06-01 00:00:00','2023-09-01 00:00:00',0,0,7,2);
INSERT INTO starload_past_4 VALUES(9,9,'ann','Leeds','Ripon','Anne','1',20240101,'A','2023-09-01 00:00:00','2024-01-03 00:00:00',0,0,7,2);
INSERT INTO starload_past_4 VALUES(9,14,'ann','Hull','Leeds','Anne','1',20240101,NULL,'2024-01-03 00:00:00','9999-12-31 00:00:00',0,1,7,5);
INSERT INTO starload_past_4 VALUES(9,12,'yan','Bath',NULL,'Yan','3',20240102,NULL,'1900-01-01 00:00:00','9999-12-31 00:00:00',0,1,12,2);
CREATE TABLE IF NOT EXISTS "starload_overwritten_4" (
  "starload_key" INTEGER,
  "name" TEXT,
  "phone" TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("starload_key")) WITHOUT ROWID;
INSERT INTO starload_overwritten_4 VALUES(7,'Anne','1',9);
INSERT INTO starload_overwritten_4 VALUES(8,'Anne','1',9);
INSERT INTO starload_overwritten_4 VALUES(9,'Anne','1',9);
INSERT INTO starload_overwritten_4 VALUES(14,'Anne','1',9);
CREATE TABLE IF NOT EXISTS "starload_views" (
  "name" TEXT,
  "query" TEXT,
  "description" TEXT,
  "table_id" INTEGER,
  "written" TEXT,
  PRIMARY KEY ("name")) WITHOUT ROWID;
INSERT INTO starload_views VALUES('CustomerNow',replace('SELECT d."CustomerKey" AS "CustomerKey", d."id" AS "id", d."city" AS "city", d."OldCity" AS "OldCity", d."name" AS "name", d."phone" AS "phone", d."JoinedKey" AS "JoinedKey", d."grade" AS "grade", d."StartDate" AS "StartDate", d."EndDate" AS "EndDate", d."IsLateArriving" AS "IsLateArriving", d."IsCurrent" AS "IsCurrent", d."CustomerId" AS "CustomerId", d."RunId" AS "RunId" FROM "Customer" d\nWHERE NOT EXISTS (SELECT 1 FROM "Customer" n WHERE n."id" = d."id" AND n."StartDate" > d."StartDate")','\n',char(10)),NULL,4,'3b7fdcd559c31f85f8be8ae3d63ddfd54eed92738c8d112e34ec43f35683b9b7');
INSERT INTO starload_views VALUES('Large','SELECT sale, amount FROM Sales WHERE amount > 20',NULL,0,'f567796b4f3fd6d23fbba33fbdfa5609976cf6345b5e605005a4392c71ad8d6a');
CREATE TABLE IF NOT EXISTS "Account" (
  "AccountKey" INTEGER,
  "account" TEXT,
  "tier" TEXT,
  "CustomerKey" INTEGER,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "RunId" INTEGER,
  CONSTRAINT starload_5_surrogate PRIMARY KEY ("AccountKey"),
  CONSTRAINT starload_5_key UNIQUE ("account", "StartDate"));
INSERT INTO Account VALUES(1,'aaaaaaaa-0000-0000-0000-000000000001','gold',7,'1900-01-01 00:00:00','2023-06-01 00:00:00',0,1);
INSERT INTO Account VALUES(2,'aaaaaaaa-0000-0000-0000-000000000001','gold',8,'2023-06-01 00:00:00','2023-09-01 00:00:00',0,1);
INSERT INTO Account VALUES(3,'aaaaaaaa-0000-0000-0000-000000000001','gold',9,'2023-09-01 00:00:00','2024-01-03 00:00:00',0,2);
INSERT INTO Account VALUES(4,'bbbbbbbb-0000-0000-0000-000000000002','tin',10,'1900-01-01 00:00:00','2024-01-02 00:00:00',0,3);
INSERT INTO Account VALUES(5,'aaaaaaaa-0000-0000-0000-000000000001','gold',14,'2024-01-03 00:00:00','2024-01-05 00:00:00',0,5);
INSERT INTO Account VALUES(6,'aaaaaaaa-0000-0000-0000-000000000001','silver',14,'2024-01-05 00:00:00',NULL,0,5);
INSERT INTO Account VALUES(7,'bbbbbbbb-0000-0000-0000-000000000002','tin',16,'2024-01-02 00:00:00','2024-01-03 00:00:00',0,3);
INSERT INTO Account VALUES(8,'bbbbbbbb-0000-0000-0000-000000000002','tin',17,'2024-01-03 00:00:00','2024-02-01 00:00:00',0,3);
CREATE TABLE IF NOT EXISTS "starload_events_5" (
  "account" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_order" TEXT,
  "starload_deleted" BOOLEAN,
  "starload_until" TIMESTAMP TEXT,
  "tier" TEXT,
  "starload_4_1" TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("account", "starload_at", "starload_order")) WITHOUT ROWID;
INSERT INTO starload_events_5 VALUES('aaaaaaaa-0000-0000-0000-000000000001','2024-01-01 00:00:00','2011',0,NULL,'gold','ann',1);
INSERT INTO starload_events_5 VALUES('aaaaaaaa-0000-0000-0000-000000000001','2024-01-05 00:00:00','2013',0,NULL,'silver',NULL,2);
INSERT INTO starload_events_5 VALUES('bbbbbbbb-0000-0000-0000-000000000002','2024-01-01 00:00:00','2012',0,'2024-02-01 00:00:00','tin','bob',1);
CREATE TABLE IF NOT EXISTS "starload_cuts_5" (
  "account" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("account", "starload_at")) WITHOUT ROWID;
INSERT INTO starload_cuts_5 VALUES('aaaaaaaa-0000-0000-0000-000000000001','2023-06-01 00:00:00',1);
INSERT INTO starload_cuts_5 VALUES('aaaaaaaa-0000-0000-0000-000000000001','2023-09-01 00:00:00',1);
INSERT INTO starload_cuts_5 VALUES('aaaaaaaa-0000-0000-0000-000000000001','2024-01-03 00:00:00',2);
INSERT INTO starload_cuts_5 VALUES('bbbbbbbb-0000-0000-0000-000000000002','2024-01-02 00:00:00',3);
INSERT INTO starload_cuts_5 VALUES('bbbbbbbb-0000-0000-0000-000000000002','2024-01-03 00:00:00',3);
CREATE TABLE IF NOT EXISTS "Clerk" (
  "ClerkKey" INTEGER,
  "clerk" TEXT,
  "post" TEXT,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "RunId" INTEGER,
  CONSTRAINT starload_6_surrogate PRIMARY KEY ("ClerkKey"),
  CONSTRAINT starload_6_key UNIQUE ("clerk", "StartDate"));
INSERT INTO Clerk VALUES(-1,NULL,NULL,NULL,NULL,0,1);
INSERT INTO Clerk VALUES(1,'kim','front','2024-01-01 00:00:00','2024-01-03 00:00:00',0,2);
INSERT INTO Clerk VALUES(2,'lou','back','2024-01-01 00:00:00','2024-01-03 00:00:00',0,2);
INSERT INTO Clerk VALUES(3,'kim','till','2024-01-03 00:00:00',NULL,0,2);
CREATE TABLE IF NOT EXISTS "Sales" (
  "sale" INTEGER,
  "sold" TIMESTAMP TEXT,
  "amount" DECIMAL(9,2),
  "doubled" DECIMAL(9,2),
  "AccountKey" INTEGER,
  "CustomerKey" INTEGER REFERENCES "Customer" ("CustomerKey"),
  "PayerId" INTEGER,
  "ClerkKey" INTEGER,
  "ProductKey" INTEGER,
  "ChannelKey" INTEGER,
  "DayKey" INTEGER,
  "RunId" INTEGER,
  CONSTRAINT starload_7_key PRIMARY KEY ("sale")) WITHOUT ROWID;
INSERT INTO Sales VALUES(1,'2023-07-01 10:00:00',5.0499999999999998223,10.099999999999999644,NULL,-1,NULL,NULL,NULL,NULL,20230701,1);
INSERT INTO Sales VALUES(2,'2024-01-01 10:00:00',11.109999999999999431,22.219999999999998862,3,9,7,1,1,2,20240101,9);
INSERT INTO Sales VALUES(3,'2024-01-06 10:00:00',20.199999999999999288,40.399999999999998577,6,14,13,3,3,1,20240106,5);
INSERT INTO Sales VALUES(4,'2024-01-03 10:00:00',30.30000000000000071,60.600000000000001421,8,17,12,-1,1,2,20240103,3);
INSERT INTO Sales VALUES(6,'2024-01-02 10:00:00',-50.500000000000000001,-101,7,16,7,1,1,2,20240102,9);
CREATE TABLE IF NOT EXISTS "starload_past_1" (
  "starload_ended" INTEGER,
  "starload_revision" INTEGER,
  "starload_absent" BOOLEAN,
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
  "FiscalQuarter" INTEGER);
INSERT INTO starload_past_1 VALUES(1,1,1,20230701,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO starload_past_1 VALUES(1,2,1,20240106,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "Visits" (
  "page" TEXT,
  "seconds" REAL,
  "paid" BOOLEAN,
  "starload_file" INTEGER);
INSERT INTO Visits VALUES('home',1.5,1,1);
INSERT INTO Visits VALUES('cart',2.5,0,2);
CREATE TABLE IF NOT EXISTS "Prices" (
  "code" TEXT,
  "terms" TEXT);
INSERT INTO Prices VALUES('bell','{"net":60}');
CREATE TABLE IF NOT EXISTS "Catalogue" (
  "code" TEXT,
  "label" TEXT,
  CONSTRAINT starload_12_key PRIMARY KEY ("code")) WITHOUT ROWID;
INSERT INTO Catalogue VALUES('bell','Steel bell');
INSERT INTO Catalogue VALUES('pump','Pump');
CREATE TABLE IF NOT EXISTS "ByCity" (
  "city" TEXT,
  "sales" INTEGER,
  "revenue" DECIMAL(38,2),
  "RunId" INTEGER,
  CONSTRAINT starload_13_key UNIQUE ("city"));
INSERT INTO ByCity VALUES(NULL,1,5.0499999999999998223,1);
INSERT INTO ByCity VALUES('Leeds',1,10.099999999999999644,2);
INSERT INTO ByCity VALUES('York',1,30.30000000000000071,1);
INSERT INTO ByCity VALUES('Hull',1,20.199999999999999288,2);
CREATE TABLE IF NOT EXISTS "starload_past_3" (
  "starload_ended" INTEGER,
  "ProductKey" INTEGER,
  "code" TEXT,
  "label" TEXT,
  "OldLabel" TEXT,
  "IsDeleted" BOOLEAN,
  "RunId" INTEGER);
INSERT INTO starload_past_3 VALUES(2,1,'bell','Bell',NULL,0,1);
CREATE TABLE IF NOT EXISTS "starload_past_late" (
  "starload_ended" INTEGER,
  "table_id" INTEGER,
  "surrogate" INTEGER,
  "completed_at" TIMESTAMP TEXT,
  "starload_run" INTEGER);
CREATE TABLE IF NOT EXISTS "starload_past_sources" (
  "starload_ended" INTEGER,
  "table_id" INTEGER,
  "source" TEXT,
  "measure" TEXT,
  "reached" TEXT,
  "taken" TEXT,
  "starload_run" INTEGER);
INSERT INTO starload_past_sources VALUES(2,3,replace('9bcb1dc09bb29dc3a9f0006a4a43ebf7adf8ba28d9020ba53e3cbacd5ddd4022\nevery-feature\n/tmp/format-2','\n',char(10)),'capture eff56bd51790bfee of products','2 at 2027-01-02 13:15:38.542000',replace('+code\n+label','\n',char(10)),1);
INSERT INTO starload_past_sources VALUES(2,6,replace('97b5a0e7ff34f1071f5f8ea998512af8fa53d07844373d8039aa1b24761e9c2b\nevery-feature\n/tmp/format-2','\n',char(10)),'modified','2',replace('+clerk from clerk\n+desk from desk','\n',char(10)),1);
INSERT INTO starload_past_sources VALUES(9,7,replace('1a9304d8fd24d3771751841cfa404b88390228dcdaf6d75bc0dead8d9c3a1bf9\nevery-feature\n/tmp/format-2','\n',char(10)),'modified','3',replace('+sale from sale\n+sold from sold\n+amount from amount\n+doubled from amount*2\n+AccountKey from account\n+PayerId from payer\n+ClerkKey from clerk\n+ProductKey from code\n+ChannelKey from channel\n+DayKey from sold','\n',char(10)),1);
CREATE TABLE IF NOT EXISTS "starload_blanks_4" (
  "starload_column" INTEGER,
  "starload_key" INTEGER,
  "starload_filled" TIMESTAMP TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("starload_column", "starload_key")) WITHOUT ROWID;
INSERT INTO starload_blanks_4 VALUES(8,12,NULL,5);
INSERT INTO starload_blanks_4 VALUES(8,13,NULL,2);
INSERT INTO starload_blanks_4 VALUES(8,14,NULL,5);
INSERT INTO starload_blanks_4 VALUES(8,15,NULL,5);
CREATE TABLE IF NOT EXISTS "starload_sightings_4" (
  "id" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_run" INTEGER,
  PRIMARY KEY ("id")) WITHOUT ROWID;
INSERT INTO starload_sightings_4 VALUES('ann','1900-01-01 00:00:00',3);
INSERT INTO starload_sightings_4 VALUES('bob','2024-01-01 00:00:00',3);
INSERT INTO starload_sightings_4 VALUES('cy','2024-01-01 00:00:00',5);
INSERT INTO starload_sightings_4 VALUES('yan','2024-01-03 00:00:00',2);
CREATE TABLE IF NOT EXISTS "starload_past_5" (
  "starload_ended" INTEGER,
  "AccountKey" INTEGER,
  "account" TEXT,
  "tier" TEXT,
  "CustomerKey" INTEGER,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "RunId" INTEGER);
INSERT INTO starload_past_5 VALUES(2,3,'aaaaaaaa-0000-0000-0000-000000000001','gold',9,'2023-09-01 00:00:00',NULL,0,1);
INSERT INTO starload_past_5 VALUES(3,4,'bbbbbbbb-0000-0000-0000-000000000002','tin',10,'1900-01-01 00:00:00','2024-02-01 00:00:00',0,1);
INSERT INTO starload_past_5 VALUES(4,5,'aaaaaaaa-0000-0000-0000-000000000001','gold',14,'2024-01-03 00:00:00','2024-01-05 00:00:00',0,2);
INSERT INTO starload_past_5 VALUES(4,6,'aaaaaaaa-0000-0000-0000-000000000001','silver',14,'2024-01-05 00:00:00',NULL,0,2);
INSERT INTO starload_past_5 VALUES(5,5,'aaaaaaaa-0000-0000-0000-000000000001','gold',14,'2024-01-03 00:00:00','2024-01-04 00:00:00',0,4);
INSERT INTO starload_past_5 VALUES(5,6,'aaaaaaaa-0000-0000-0000-000000000001','silver',18,'2024-01-05 00:00:00',NULL,0,4);
INSERT INTO starload_past_5 VALUES(5,9,'aaaaaaaa-0000-0000-0000-000000000001','gold',18,'2024-01-04 00:00:00','2024-01-05 00:00:00',0,4);
CREATE TABLE IF NOT EXISTS "starload_past_7" (
  "starload_ended" INTEGER,
  "sale" INTEGER,
  "sold" TIMESTAMP TEXT,
  "amount" DECIMAL(9,2),
  "doubled" DECIMAL(9,2),
  "AccountKey" INTEGER,
  "CustomerKey" INTEGER,
  "PayerId" INTEGER,
  "ClerkKey" INTEGER,
  "ProductKey" INTEGER,
  "ChannelKey" INTEGER,
  "DayKey" INTEGER,
  "RunId" INTEGER);
INSERT INTO starload_past_7 VALUES(2,3,'2024-01-06 10:00:00',20.199999999999999288,40.399999999999998577,3,9,13,1,3,1,20240106,1);
INSERT INTO starload_past_7 VALUES(3,4,'2024-01-03 10:00:00',30.30000000000000071,60.600000000000001421,4,10,12,-1,1,2,20240103,1);
INSERT INTO starload_past_7 VALUES(4,3,'2024-01-06 10:00:00',20.199999999999999288,40.399999999999998577,6,14,13,3,3,1,20240106,2);
INSERT INTO starload_past_7 VALUES(5,3,'2024-01-06 10:00:00',20.199999999999999288,40.399999999999998577,6,18,13,3,3,1,20240106,4);
INSERT INTO starload_past_7 VALUES(9,2,'2024-01-01 10:00:00',10.099999999999999644,20.199999999999999288,3,9,7,1,1,2,20240101,1);
CREATE TABLE IF NOT EXISTS "starload_images_7" (
  "starload_revision" INTEGER,
  "starload_sign" INTEGER,
  "sale" INTEGER,
  "sold" TIMESTAMP TEXT,
  "amount" DECIMAL(9,2),
  "doubled" DECIMAL(9,2),
  "AccountKey" INTEGER,
  "CustomerKey" INTEGER,
  "PayerId" INTEGER,
  "ClerkKey" INTEGER,
  "ProductKey" INTEGER,
  "ChannelKey" INTEGER,
  "DayKey" INTEGER,
  "RunId" INTEGER);
INSERT INTO starload_images_7 VALUES(9,-1,2,'2024-01-01 10:00:00',10.099999999999999644,20.199999999999999288,3,9,7,1,1,2,20240101,1);
INSERT INTO starload_images_7 VALUES(9,1,2,'2024-01-01 10:00:00',11.109999999999999431,22.219999999999998862,3,9,7,1,1,2,20240101,9);
INSERT INTO starload_images_7 VALUES(9,1,6,'2024-01-02 10:00:00',-50.500000000000000001,-101,7,16,7,1,1,2,20240102,9);
CREATE TABLE IF NOT EXISTS "starload_past_blanks_4" (
  "starload_ended" INTEGER,
  "starload_column" INTEGER,
  "starload_key" INTEGER,
  "starload_filled" TIMESTAMP TEXT,
  "starload_run" INTEGER);
INSERT INTO starload_past_blanks_4 VALUES(3,8,14,NULL,2);
INSERT INTO starload_past_blanks_4 VALUES(5,8,12,NULL,2);
INSERT INTO starload_past_blanks_4 VALUES(5,8,14,NULL,3);
INSERT INTO starload_past_blanks_4 VALUES(5,8,15,NULL,2);
INSERT INTO starload_past_blanks_4 VALUES(5,8,18,NULL,4);
CREATE TABLE IF NOT EXISTS "starload_past_6" (
  "starload_ended" INTEGER,
  "ClerkKey" INTEGER,
  "clerk" TEXT,
  "post" TEXT,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "RunId" INTEGER);
INSERT INTO starload_past_6 VALUES(2,1,'kim','front','2024-01-01 00:00:00',NULL,0,1);
INSERT INTO starload_past_6 VALUES(2,2,'lou','back','2024-01-01 00:00:00',NULL,0,1);
CREATE TABLE IF NOT EXISTS "Stock" (
  "depot" TEXT,
  "code" TEXT,
  "units" DECIMAL(21,2),
  "RunId" INTEGER,
  CONSTRAINT starload_8_key PRIMARY KEY ("depot", "code")) WITHOUT ROWID;
INSERT INTO Stock VALUES('north','bell',5,1);
INSERT INTO Stock VALUES('south','bell',1,1);
CREATE TABLE IF NOT EXISTS "starload_past_9" (
  "starload_ended" INTEGER,
  "starload_revision" INTEGER,
  "starload_absent" BOOLEAN,
  "page" TEXT,
  "seconds" REAL,
  "paid" BOOLEAN,
  "starload_file" INTEGER);
INSERT INTO starload_past_9 VALUES(2,1,1,NULL,NULL,NULL,2);
INSERT INTO starload_past_9 VALUES(7,2,1,NULL,NULL,NULL,3);
INSERT INTO starload_past_9 VALUES(8,4,NULL,'wrong',9.5,0,3);
CREATE TABLE IF NOT EXISTS "starload_past_10" (
  "starload_ended" INTEGER,
  "starload_revision" INTEGER,
  "starload_absent" BOOLEAN,
  "starload_file" INTEGER,
  "code" TEXT,
  "terms" TEXT);
INSERT INTO starload_past_10 VALUES(2,1,NULL,NULL,'bell','{"net":30}');
INSERT INTO starload_past_10 VALUES(2,2,1,NULL,NULL,NULL);
CREATE TABLE IF NOT EXISTS "starload_past_12" (
  "starload_ended" INTEGER,
  "starload_revision" INTEGER,
  "starload_absent" BOOLEAN,
  "code" TEXT,
  "label" TEXT);
INSERT INTO starload_past_12 VALUES(2,1,NULL,'bell','Bell');
CREATE TABLE IF NOT EXISTS "starload_past_13" (
  "starload_ended" INTEGER,
  "city" TEXT,
  "sales" INTEGER,
  "revenue" DECIMAL(38,2),
  "RunId" INTEGER);
CREATE TABLE IF NOT EXISTS "starload_past_overwritten_4" (
  "starload_ended" INTEGER,
  "starload_key" INTEGER,
  "name" TEXT,
  "phone" TEXT,
  "starload_run" INTEGER);
INSERT INTO starload_past_overwritten_4 VALUES(4,7,'Ann','1',2);
INSERT INTO starload_past_overwritten_4 VALUES(4,8,'Ann','1',2);
INSERT INTO starload_past_overwritten_4 VALUES(4,9,'Ann','1',2);
INSERT INTO starload_past_overwritten_4 VALUES(4,12,NULL,NULL,2);
CREATE TABLE IF NOT EXISTS "starload_past_cuts_5" (
  "starload_ended" INTEGER,
  "account" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_run" INTEGER);
INSERT INTO starload_past_cuts_5 VALUES(5,'aaaaaaaa-0000-0000-0000-000000000001','2024-01-04 00:00:00',4);
CREATE TABLE IF NOT EXISTS "starload_past_snapshots" (
  "starload_ended" INTEGER,
  "table_id" INTEGER,
  "as_of" TIMESTAMP TEXT,
  "run" INTEGER,
  "key_before" INTEGER,
  "key_after" INTEGER,
  "starload_run" INTEGER);
INSERT INTO starload_past_snapshots VALUES(5,4,'2024-01-04 00:00:00',4,17,18,4);
CREATE TABLE IF NOT EXISTS "starload_erased_4" (
  "id" TEXT,
  "starload_column" TEXT,
  PRIMARY KEY ("id", "starload_column")) WITHOUT ROWID;
INSERT INTO starload_erased_4 VALUES('cy','OldCity');
INSERT INTO starload_erased_4 VALUES('cy','city');
INSERT INTO starload_erased_4 VALUES('cy','name');
CREATE TABLE IF NOT EXISTS "starload_pins_4" (
  "id" TEXT,
  "starload_at" TIMESTAMP TEXT,
  PRIMARY KEY ("id", "starload_at")) WITHOUT ROWID;
INSERT INTO starload_pins_4 VALUES('cy','2024-01-03 00:00:00');
CREATE TABLE IF NOT EXISTS "starload_former_pins_4" (
  "id" TEXT,
  "starload_at" TIMESTAMP TEXT,
  "starload_erasure" INTEGER,
  PRIMARY KEY ("id", "starload_at")) WITHOUT ROWID;
INSERT INTO starload_former_pins_4 VALUES('cy','2024-01-03 00:00:00',6);
CREATE TABLE IF NOT EXISTS "starload_past_files" (
  "starload_ended" INTEGER,
  "table_id" INTEGER,
  "entry" INTEGER,
  "file" INTEGER,
  "path" TEXT,
  "hash" TEXT,
  "stamp" TEXT,
  "run" INTEGER,
  "as_of" TIMESTAMP TEXT,
  "source" TEXT,
  "part" TEXT,
  "starload_run" INTEGER);
INSERT INTO starload_past_files VALUES(8,9,3,3,'in/visits_3.csv','e99aa7fe8e60895e571d2457fb65abbb','34 1798895738.755740238 - 11297305',7,'2024-01-04 00:00:00',NULL,NULL,7);
CREATE TABLE IF NOT EXISTS "starload_images_4" (
  "starload_revision" INTEGER,
  "starload_sign" INTEGER,
  "CustomerKey" INTEGER,
  "id" TEXT,
  "city" TEXT,
  "OldCity" TEXT,
  "name" TEXT,
  "phone" TEXT,
  "JoinedKey" INTEGER,
  "grade" TEXT,
  "StartDate" TIMESTAMP TEXT,
  "EndDate" TIMESTAMP TEXT,
  "IsLateArriving" BOOLEAN,
  "IsCurrent" BOOLEAN,
  "CustomerId" INTEGER,
  "RunId" INTEGER);
INSERT INTO starload_images_4 VALUES(13,-1,7,'ann','Ripon',NULL,'Anne','1',20240101,'A','1900-01-01 00:00:00','2023-06-01 00:00:00',0,0,7,2);
INSERT INTO starload_images_4 VALUES(13,-1,8,'ann','Ripon',NULL,'Anne','1',20240101,'A','2023-06-01 00:00:00','2023-09-01 00:00:00',0,0,7,2);
INSERT INTO starload_images_4 VALUES(13,-1,9,'ann','Leeds','Ripon','Anne','1',20240101,'A','2023-09-01 00:00:00','2024-01-03 00:00:00',0,0,7,2);
INSERT INTO starload_images_4 VALUES(13,-1,14,'ann','Hull','Leeds','Anne','1',20240101,NULL,'2024-01-03 00:00:00','9999-12-31 00:00:00',0,1,7,5);
INSERT INTO starload_images_4 VALUES(13,-1,12,'yan','Bath',NULL,'Yan','3',20240102,NULL,'1900-01-01 00:00:00','9999-12-31 00:00:00',0,1,12,2);
INSERT INTO starload_images_4 VALUES(13,1,7,'ann','Ripon',NULL,'Annie','1',20240101,'A','1900-01-01 00:00:00','2023-06-01 00:00:00',0,0,7,9);
INSERT INTO starload_images_4 VALUES(13,1,8,'ann','Ripon',NULL,'Annie','1',20240101,'A','2023-06-01 00:00:00','2023-09-01 00:00:00',0,0,7,9);
INSERT INTO starload_images_4 VALUES(13,1,9,'ann','Leeds','Ripon','Annie','1',20240101,'A','2023-09-01 00:00:00','2024-01-03 00:00:00',0,0,7,9);
INSERT INTO starload_images_4 VALUES(13,1,14,'ann','Hull','Leeds','Annie','9',20240101,NULL,'2024-01-03 00:00:00','9999-12-31 00:00:00',0,1,7,9);
INSERT INTO starload_images_4 VALUES(13,1,12,'yan','Bath',NULL,'Yan','3',20240102,NULL,'1900-01-01 00:00:00','2024-01-05 00:00:00',0,0,12,9);
CREATE INDEX starload_7_link_6 ON "Sales" ("CustomerKey");
CREATE VIEW "CustomerNow" AS
SELECT d."CustomerKey" AS "CustomerKey", d."id" AS "id", d."city" AS "city", d."OldCity" AS "OldCity", d."name" AS "name", d."phone" AS "phone", d."JoinedKey" AS "JoinedKey", d."grade" AS "grade", d."StartDate" AS "StartDate", d."EndDate" AS "EndDate", d."IsLateArriving" AS "IsLateArriving", d."IsCurrent" AS "IsCurrent", d."CustomerId" AS "CustomerId", d."RunId" AS "RunId" FROM "Customer" d
WHERE NOT EXISTS (SELECT 1 FROM "Customer" n WHERE n."id" = d."id" AND n."StartDate" > d."StartDate");
CREATE VIEW "Large" AS
SELECT sale, amount FROM Sales WHERE amount > 20;
COMMIT;
