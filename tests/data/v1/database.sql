BEGIN TRANSACTION;
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
INSERT INTO "auth_permission" VALUES(1,1,'add_campaign','Can add campaign');
INSERT INTO "auth_permission" VALUES(2,1,'change_campaign','Can change campaign');
INSERT INTO "auth_permission" VALUES(3,1,'delete_campaign','Can delete campaign');
INSERT INTO "auth_permission" VALUES(4,1,'view_campaign','Can view campaign');
INSERT INTO "auth_permission" VALUES(5,2,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(6,2,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(7,2,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(8,2,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(9,3,'add_apitoken','Can add api token');
INSERT INTO "auth_permission" VALUES(10,3,'change_apitoken','Can change api token');
INSERT INTO "auth_permission" VALUES(11,3,'delete_apitoken','Can delete api token');
INSERT INTO "auth_permission" VALUES(12,3,'view_apitoken','Can view api token');
INSERT INTO "auth_permission" VALUES(13,4,'add_member','Can add member');
INSERT INTO "auth_permission" VALUES(14,4,'change_member','Can change member');
INSERT INTO "auth_permission" VALUES(15,4,'delete_member','Can delete member');
INSERT INTO "auth_permission" VALUES(16,4,'view_member','Can view member');
INSERT INTO "auth_permission" VALUES(17,5,'add_invite','Can add invite');
INSERT INTO "auth_permission" VALUES(18,5,'change_invite','Can change invite');
INSERT INTO "auth_permission" VALUES(19,5,'delete_invite','Can delete invite');
INSERT INTO "auth_permission" VALUES(20,5,'view_invite','Can view invite');
INSERT INTO "auth_permission" VALUES(21,6,'add_seal','Can add seal');
INSERT INTO "auth_permission" VALUES(22,6,'change_seal','Can change seal');
INSERT INTO "auth_permission" VALUES(23,6,'delete_seal','Can delete seal');
INSERT INTO "auth_permission" VALUES(24,6,'view_seal','Can view seal');
INSERT INTO "auth_permission" VALUES(25,7,'add_entry','Can add entry');
INSERT INTO "auth_permission" VALUES(26,7,'change_entry','Can change entry');
INSERT INTO "auth_permission" VALUES(27,7,'delete_entry','Can delete entry');
INSERT INTO "auth_permission" VALUES(28,7,'view_entry','Can view entry');
INSERT INTO "auth_permission" VALUES(29,8,'add_character','Can add character');
INSERT INTO "auth_permission" VALUES(30,8,'change_character','Can change character');
INSERT INTO "auth_permission" VALUES(31,8,'delete_character','Can delete character');
INSERT INTO "auth_permission" VALUES(32,8,'view_character','Can view character');
INSERT INTO "auth_permission" VALUES(33,9,'add_item','Can add item');
INSERT INTO "auth_permission" VALUES(34,9,'change_item','Can change item');
INSERT INTO "auth_permission" VALUES(35,9,'delete_item','Can delete item');
INSERT INTO "auth_permission" VALUES(36,9,'view_item','Can view item');
INSERT INTO "auth_permission" VALUES(37,10,'add_obstacle','Can add obstacle');
INSERT INTO "auth_permission" VALUES(38,10,'change_obstacle','Can change obstacle');
INSERT INTO "auth_permission" VALUES(39,10,'delete_obstacle','Can delete obstacle');
INSERT INTO "auth_permission" VALUES(40,10,'view_obstacle','Can view obstacle');
INSERT INTO "auth_permission" VALUES(41,11,'add_jump','Can add jump');
INSERT INTO "auth_permission" VALUES(42,11,'change_jump','Can change jump');
INSERT INTO "auth_permission" VALUES(43,11,'delete_jump','Can delete jump');
INSERT INTO "auth_permission" VALUES(44,11,'view_jump','Can view jump');
INSERT INTO "auth_permission" VALUES(45,12,'add_call','Can add call');
INSERT INTO "auth_permission" VALUES(46,12,'change_call','Can change call');
INSERT INTO "auth_permission" VALUES(47,12,'delete_call','Can delete call');
INSERT INTO "auth_permission" VALUES(48,12,'view_call','Can view call');
INSERT INTO "auth_permission" VALUES(49,13,'add_ruleversion','Can add rule version');
INSERT INTO "auth_permission" VALUES(50,13,'change_ruleversion','Can change rule version');
INSERT INTO "auth_permission" VALUES(51,13,'delete_ruleversion','Can delete rule version');
INSERT INTO "auth_permission" VALUES(52,13,'view_ruleversion','Can view rule version');
INSERT INTO "auth_permission" VALUES(53,14,'add_channel','Can add channel');
INSERT INTO "auth_permission" VALUES(54,14,'change_channel','Can change channel');
INSERT INTO "auth_permission" VALUES(55,14,'delete_channel','Can delete channel');
INSERT INTO "auth_permission" VALUES(56,14,'view_channel','Can view channel');
INSERT INTO "auth_permission" VALUES(57,15,'add_accessattempt','Can add access attempt');
INSERT INTO "auth_permission" VALUES(58,15,'change_accessattempt','Can change access attempt');
INSERT INTO "auth_permission" VALUES(59,15,'delete_accessattempt','Can delete access attempt');
INSERT INTO "auth_permission" VALUES(60,15,'view_accessattempt','Can view access attempt');
INSERT INTO "auth_permission" VALUES(61,16,'add_accesslog','Can add access log');
INSERT INTO "auth_permission" VALUES(62,16,'change_accesslog','Can change access log');
INSERT INTO "auth_permission" VALUES(63,16,'delete_accesslog','Can delete access log');
INSERT INTO "auth_permission" VALUES(64,16,'view_accesslog','Can view access log');
INSERT INTO "auth_permission" VALUES(65,17,'add_accessfailurelog','Can add access failure');
INSERT INTO "auth_permission" VALUES(66,17,'change_accessfailurelog','Can change access failure');
INSERT INTO "auth_permission" VALUES(67,17,'delete_accessfailurelog','Can delete access failure');
INSERT INTO "auth_permission" VALUES(68,17,'view_accessfailurelog','Can view access failure');
INSERT INTO "auth_permission" VALUES(69,18,'add_accessattemptexpiration','Can add access attempt expiration');
INSERT INTO "auth_permission" VALUES(70,18,'change_accessattemptexpiration','Can change access attempt expiration');
INSERT INTO "auth_permission" VALUES(71,18,'delete_accessattemptexpiration','Can delete access attempt expiration');
INSERT INTO "auth_permission" VALUES(72,18,'view_accessattemptexpiration','Can view access attempt expiration');
INSERT INTO "auth_permission" VALUES(73,19,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(74,19,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(75,19,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(76,19,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(77,20,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(78,20,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(79,20,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(80,20,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(81,21,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(82,21,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(83,21,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(84,21,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(85,22,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(86,22,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(87,22,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(88,22,'view_session','Can view session');
CREATE TABLE "axes_accessattempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "get_data" text NOT NULL, "post_data" text NOT NULL, "failures_since_start" integer unsigned NOT NULL CHECK ("failures_since_start" >= 0));
CREATE TABLE "axes_accessattemptexpiration" ("access_attempt_id" integer NOT NULL PRIMARY KEY REFERENCES "axes_accessattempt" ("id") DEFERRABLE INITIALLY DEFERRED, "expires_at" datetime NOT NULL);
CREATE TABLE "axes_accessfailurelog" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "locked_out" bool NOT NULL);
CREATE TABLE "axes_accesslog" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "logout_time" datetime NULL, "session_hash" varchar(64) NOT NULL);
CREATE TABLE "campaign_apitoken" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "made_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "campaign_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "campaign_apitoken" VALUES(1,'bot','d02461e4367334ea1f87f9c1eb5180211460750724a61a89ea044b810cc2de88','2026-12-25 21:34:02.781386',5);
CREATE TABLE "campaign_campaign" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "encumbrance" varchar(4) NOT NULL, "flat_gear" bool NOT NULL, "typed_dice" bool NOT NULL, "label" varchar(100) NOT NULL, "revision" bigint unsigned NOT NULL CHECK ("revision" >= 0), "head" varchar(64) NOT NULL, "changed_at" datetime NOT NULL, "imported_through" bigint unsigned NOT NULL CHECK ("imported_through" >= 0));
INSERT INTO "campaign_campaign" VALUES(1,'The Deep','sw',0,1,'',31,'f2690082b0e6509f80ead49854af2167d68baab3fb6715726fc4c4be533cc5fa','2026-12-25 21:34:04.089670',0);
CREATE TABLE "campaign_character" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "role" varchar(10) NOT NULL, "status" varchar(8) NOT NULL, "name" varchar(100) NOT NULL, "ancestry" varchar(100) NOT NULL, "character_class" varchar(100) NOT NULL, "level" smallint unsigned NOT NULL CHECK ("level" >= 0), "strength" smallint unsigned NULL CHECK ("strength" >= 0), "exceptional" smallint unsigned NULL CHECK ("exceptional" >= 0), "dexterity" smallint unsigned NULL CHECK ("dexterity" >= 0), "agility" varchar(6) NOT NULL, "size" varchar(6) NOT NULL, "move" bigint NOT NULL, "saving_throw" smallint unsigned NULL CHECK ("saving_throw" >= 0), "proficient" bool NOT NULL, "standing_dice" varchar(20) NOT NULL, "running_dice" varchar(20) NOT NULL, "high_dice" varchar(20) NOT NULL, "ignores_load" bool NOT NULL, "notes" text NOT NULL, "burden" text NOT NULL CHECK ((JSON_VALID("burden") OR "burden" IS NULL)), "revision" integer unsigned NOT NULL CHECK ("revision" >= 0), "dice_secret" varchar(64) NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "owner_id" bigint NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "character_ref" UNIQUE ("campaign_id", "ref"), CONSTRAINT "percentile_needs_18" CHECK (("exceptional" IS NULL OR ("strength" = 18 AND "strength" IS NOT NULL))));
INSERT INTO "campaign_character" VALUES(1,'eefab63c8b31','adventurer','active','Ann','human','fighter',1,12,NULL,10,'','medium',120000,NULL,0,'','','',0,'','{"gear": null, "other": "0", "armor": null, "bonuses": [], "leaping": false}',1,'276f29913cb0c501a83f8226563e540e1372dcec749b4bb205219d84488ebb8e',1,2,NULL);
INSERT INTO "campaign_character" VALUES(2,'e892665d32d3','adventurer','active','Borin','human','fighter',1,12,NULL,10,'','medium',120000,NULL,0,'','','',0,'','{"gear": "7.5", "other": "70", "armor": "plate", "bonuses": [], "leaping": false}',3,'6919a73144f1fb7232965b82e37e52d4a9164d7ac66f5c8fea608e81571d7223',1,2,NULL);
INSERT INTO "campaign_character" VALUES(3,'ba78ae322aab','adventurer','active','Lurker','human','fighter',1,12,NULL,10,'','medium',120000,NULL,0,'','','',0,'','{"gear": null, "other": "0", "armor": null, "bonuses": [], "leaping": false}',1,'babcf7630d2609908d07c1cfddcba16ca4ae32b9486e54b1d64f14d37e589d26',1,NULL,2);
CREATE TABLE "campaign_entry" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "seq" bigint unsigned NOT NULL CHECK ("seq" >= 0), "prev" varchar(64) NOT NULL, "hash" varchar(64) NOT NULL, "body" text NOT NULL, "parts" text NOT NULL, "at" datetime NOT NULL, "kind" varchar(32) NOT NULL, "topic" varchar(16) NOT NULL, "person" varchar(12) NOT NULL, "character" varchar(12) NOT NULL, "obstacle" varchar(12) NOT NULL, "jump" varchar(12) NOT NULL, "outcome" varchar(8) NOT NULL, "label" varchar(100) NOT NULL, "words" text NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "gap_seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, "seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_chain" UNIQUE ("campaign_id", "seq"));
INSERT INTO "campaign_entry" VALUES(1,1,'0000000000000000000000000000000000000000000000000000000000000000','a47021c70df01c98f0f7cfc9c9af51b5b1a9174684f6eed42563507efb62d205','{"at":"2026-12-25T21:33:59.893192+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"kind":"campaign.started","label":"","name":"The Deep"}','{}','2026-12-25 21:33:59.893192','campaign.started','rules','64f6a56ca5eb','','','','','','campaign.started
gwen started the deep.
the deep
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(2,2,'a47021c70df01c98f0f7cfc9c9af51b5b1a9174684f6eed42563507efb62d205','b4708d6f61fc965e0c7e1abdc6aa9d9a1e1a45a35d5a9341d31a1af638d0747a','{"at":"2026-12-25T21:33:59.913629+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"changes":[],"kind":"rules.saved","label":"","rule":{"name":"Strength","number":1},"toml":"format = 1\nname = \"Strength\"\nsummary = \"Strength sets the dice. Ancestry, Dexterity, armor and load adjust them, and a near miss may catch the ledge.\"\ncredit = \"A Swords & Wizardry house rule from the Old School Reactionary blog.\"\nsource = \"http://oldschoolreactionary.blogspot.com/2017/02/swords-wizardry-house-rules-jumping.html\"\nrulings = [\n    \"Gnomes jump as dwarves do, as in the Dungeoneer''s Survival Guide.\",\n    \"The source asks for size modifiers but gives no figures; these are ours.\",\n    \"The source prints the third load band as 101–50. The game''s movement table shows that it means 101–150.\",\n    \"Past the last load band there is no jump.\",\n    \"The ledge margin comes from the source''s example of barely missing.\",\n]\nrows = [\n    { from = 3, to = 4, standing = \"1d4+2\", running = \"2d4+5\" },\n    { from = 5, to = 6, standing = \"1d4+3\", running = \"2d4+6\" },\n    { from = 7, to = 15, standing = \"1d4+4\", running = \"2d4+7\" },\n    { from = 16, to = 16, standing = \"1d4+5\", running = \"2d4+8\" },\n    { from = 17, to = 17, standing = \"1d4+6\", running = \"2d4+9\" },\n    { from = 18, to = 18, standing = \"1d4+7\", running = \"2d4+10\" },\n]\nmodifiers = [\n    { from = 1, to = 8, score = \"dexterity\", feet = -1 },\n    { from = 13, to = 25, score = \"dexterity\", feet = 1 },\n]\nancestries = [\n    { name = \"human\" },\n    { name = \"elf\" },\n    { name = \"half-elf\" },\n    { name = \"half-orc\" },\n    { name = \"halfling\", feet = -1 },\n    { name = \"dwarf\", feet = -2 },\n    { name = \"gnome\", feet = -2 },\n]\nload = [\n    { up_to = 75 },\n    { up_to = 100, feet = -1 },\n    { up_to = 150, feet = -2 },\n    { up_to = 300, feet = -4 },\n]\n\n[options]\nledge_margin = 1\n\n[jumps.standing]\nleaping = 30\nadvances = true\n\n[jumps.running]\nleaping = 30\nadvances = true\n\n[sizes.tiny]\nfeet = -2\n\n[sizes.small]\nfeet = -1\n\n[sizes.large]\nfeet = 3\ndie = 6\n\n[sizes.huge]\nfeet = 6\ndie = 8\n\n[armor]\nmail = -2\nplate = -3\n\n[agility]\nnimble = 1\nclumsy = -1\n"}','{}','2026-12-25 21:33:59.913629','rules.saved','rules','64f6a56ca5eb','','','','','','rules.saved
gwen saved the rule strength, version 1.
strength
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(3,3,'b4708d6f61fc965e0c7e1abdc6aa9d9a1e1a45a35d5a9341d31a1af638d0747a','8d71b5da9fe279a7692ed13f217463d50b05a8543fdc352e0d6898420bc07748','{"at":"2026-12-25T21:33:59.921737+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"days":1,"kind":"invite.made","label":"","member":null}','{}','2026-12-25 21:33:59.921737','invite.made','people','64f6a56ca5eb','','','','','','invite.made
gwen made an invite.
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(4,4,'8d71b5da9fe279a7692ed13f217463d50b05a8543fdc352e0d6898420bc07748','5550fb2aba6982992f80007ea413815fb2ed36f2fe640b1228bf914383d030cd','{"at":"2026-12-25T21:34:00.585239+00:00","by":{"name":"pat","ref":"985702770b7b"},"kind":"member.joined","label":"","member":null}','{}','2026-12-25 21:34:00.585239','member.joined','people','985702770b7b','','','','','','member.joined
pat joined.
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(5,5,'5550fb2aba6982992f80007ea413815fb2ed36f2fe640b1228bf914383d030cd','19096d6fbeea465b362ccb0c1d351bd309c7ed8c4a112b70c1058ed3c12cc5b4','{"at":"2026-12-25T21:34:01.238037+00:00","by":{"name":"olly","ref":"b695024fe74c"},"kind":"member.joined","label":"","member":null}','{}','2026-12-25 21:34:01.238037','member.joined','people','b695024fe74c','','','','','','member.joined
olly joined.
olly
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(6,6,'19096d6fbeea465b362ccb0c1d351bd309c7ed8c4a112b70c1058ed3c12cc5b4','cff030abd4ee1e1e0c1671f5e5f301da79fda5dc270405cbe1aa787049407e9c','{"at":"2026-12-25T21:34:01.246985+00:00","by":{"name":"pat","ref":"985702770b7b"},"character":{"name":"Ann","ref":"eefab63c8b31"},"commits":{"eefab63c8b31":"61da94e2253f0b765208910051df0ce99b0bff091223cbc58f2f85dad52cba11"},"kind":"sheet.created","label":"","owner":{"name":"pat","ref":"985702770b7b"},"sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Ann","strength":12}}','{}','2026-12-25 21:34:01.246985','sheet.created','sheet','985702770b7b','eefab63c8b31','','','','','sheet.created
pat added ann.
ann
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(7,7,'cff030abd4ee1e1e0c1671f5e5f301da79fda5dc270405cbe1aa787049407e9c','87093a7a2d12cbb43135d6877b5301f9d0898099c25f6aa8f3095814da70a4ba','{"at":"2026-12-25T21:34:01.934659+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"changes":[{"field":"physical dice","from":"no","to":"yes"}],"kind":"campaign.changed","label":""}','{}','2026-12-25 21:34:01.934659','campaign.changed','rules','64f6a56ca5eb','','','','','','campaign.changed
gwen changed the settings: physical dice no → yes.
physical dice
no
yes
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(8,8,'87093a7a2d12cbb43135d6877b5301f9d0898099c25f6aa8f3095814da70a4ba','ea51051480fbf4ff3989d46e7c0ab8b1544e3bc209c52366edb175856c8bb882','{"at":"2026-12-25T21:34:01.945153+00:00","by":{"name":"pat","ref":"985702770b7b"},"character":{"name":"Borin","ref":"e892665d32d3"},"commits":{"e892665d32d3":"8f6f7982ca6e9587d6db1ddc028d4a1f409fb7cd4c8e715e9ea2d0df7235d96c"},"kind":"sheet.created","label":"","owner":{"name":"pat","ref":"985702770b7b"},"sheet":{"ancestry":"human","class":"fighter","dexterity":10,"items":[{"armor":"plate","kind":"armor","name":"Plate mail","weight":"70","worn":true},{"container":true,"contents":[{"name":"Loot","weight":"40"}],"name":"Borin''s pack","weight":"5"}],"name":"Borin","strength":12}}','{}','2026-12-25 21:34:01.945153','sheet.created','sheet','985702770b7b','e892665d32d3','','','','','sheet.created
pat added borin.
borin
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(9,9,'ea51051480fbf4ff3989d46e7c0ab8b1544e3bc209c52366edb175856c8bb882','fd9903e7d077136489321b81c289be3d0cacdde77299300049cee266b8e7850a','{"at":"2026-12-25T21:34:01.955582+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"changes":[{"field":"description","from":"","to":"Borin sees water."}],"gap":"10","kind":"obstacle.made","label":"","obstacle":{"name":"Borin''s chasm","ref":"7380bbd0ca1b"}}','{}','2026-12-25 21:34:01.955582','obstacle.made','obstacle','64f6a56ca5eb','','7380bbd0ca1b','','','','obstacle.made
gwen described borin''s chasm (10 ft).
borin''s chasm
description

borin sees water.
gwen',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(10,10,'fd9903e7d077136489321b81c289be3d0cacdde77299300049cee266b8e7850a','14a0c5fc040414bb402ed2a9c3a7fdda1ef035428c27c22d25bbbfc86efcf79e','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:01.983491+00:00","by":{"name":"pat","ref":"985702770b7b"},"character":{"name":"Borin","ref":"e892665d32d3"},"commitment":"8f6f7982ca6e9587d6db1ddc028d4a1f409fb7cd4c8e715e9ea2d0df7235d96c","crossing":1,"faces":[],"gap":"10","guarantee":"unseeded","jump":"ab0a105ae8da","kind":"jump.requested","label":"","leaving":["Borin''s pack"],"load":"70","note":"Borin","obstacle":{"name":"Borin''s chasm","ref":"7380bbd0ca1b"},"odds":{"caught":"7/80","cleared":"3/8","fell":"43/80"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[{"feet":"-3","reason":"Plate armor"}],"save":14,"stumble":null},"replaces":"","rule":{"name":"Strength","number":1},"seed":"","terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}','{}','2026-12-25 21:34:01.983491','jump.requested','request','985702770b7b','e892665d32d3','7380bbd0ca1b','ab0a105ae8da','','','jump.requested
pat asked for borin''s running jump at borin''s chasm (10 ft), leaving borin''s pack.
strength
plate armor
pat
borin
borin''s chasm
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(11,11,'14a0c5fc040414bb402ed2a9c3a7fdda1ef035428c27c22d25bbbfc86efcf79e','8ff8d56fda8847ebee48a0a548cb5f181829993680be199eff623eee2f9525a9','{"action":"left","at":"2026-12-25T21:34:02.003917+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"changes":[{"field":"load","from":"115","to":"70"}],"character":{"name":"Borin","ref":"e892665d32d3"},"item":"Borin''s pack","kind":"sheet.changed","label":"","obstacle":{"name":"Borin''s chasm","ref":"7380bbd0ca1b"},"quantity":1}','{}','2026-12-25 21:34:02.003917','sheet.changed','sheet','64f6a56ca5eb','e892665d32d3','7380bbd0ca1b','','','','sheet.changed
borin left behind borin''s pack: load 115 → 70 lb.
borin''s pack
borin''s chasm
borin
load
115
70
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(12,12,'8ff8d56fda8847ebee48a0a548cb5f181829993680be199eff623eee2f9525a9','2171ce21c6cc9126421e6c115e8c82f016c49a8bb027ec9d1007b52863e1ccdc','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:02.008688+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Borin","ref":"e892665d32d3"},"commitment":"8f6f7982ca6e9587d6db1ddc028d4a1f409fb7cd4c8e715e9ea2d0df7235d96c","commits":{"e892665d32d3":"72f8daeab2f9d47ac01db8202271eb05787cc7b4791140a5eb1a97d1e58c6e67"},"confirmed_by":{"name":"gwen","ref":"64f6a56ca5eb"},"gap":"10","guarantee":"unseeded","in_advance":false,"jump":"ab0a105ae8da","kind":"jump.rolled","label":"","leaving":["Borin''s pack"],"load":"70","note":"Borin","obstacle":{"name":"Borin''s chasm","ref":"7380bbd0ca1b"},"odds":{"caught":"7/80","cleared":"3/8","fell":"43/80"},"outcome":"fell","owner":{"name":"pat","ref":"985702770b7b"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[{"feet":"-3","reason":"Plate armor"}],"save":14,"stumble":null},"replaces":"","roll":{"damage":null,"dice":[{"face":2,"purpose":"distance","sides":4},{"face":3,"purpose":"distance","sides":4},{"face":12,"purpose":"save","sides":20}],"distance":"9","heap":false,"outcome":"fell"},"rule":{"name":"Strength","number":1},"secret":"fe5c7d8941e4ee313480151a12ce78c97b1b0c27122d3ebabd397339c263d0bc","seed":"","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"items":[{"armor":"plate","kind":"armor","name":"Plate mail","weight":"70","worn":true},{"container":true,"contents":[{"name":"Loot","weight":"40"}],"dropped":true,"name":"Borin''s pack","weight":"5","whereabouts":"Borin''s chasm"}],"name":"Borin","strength":12},"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":null}','{}','2026-12-25 21:34:02.008688','jump.rolled','roll','985702770b7b','e892665d32d3','7380bbd0ca1b','ab0a105ae8da','fell','','jump.rolled
borin''s running jump at borin''s chasm (10 ft): fell, 1 ft short.
strength
plate armor
pat
gwen
borin
fell
borin''s chasm
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(13,13,'2171ce21c6cc9126421e6c115e8c82f016c49a8bb027ec9d1007b52863e1ccdc','db9426bba02709a89d16f83b6abf0df8f515feeb2da986066369ada540c3e100','{"at":"2026-12-25T21:34:02.025361+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"called":[{"name":"Borin","ref":"e892665d32d3"}],"kind":"obstacle.called","label":"","obstacle":{"name":"Borin''s chasm","ref":"7380bbd0ca1b"}}','{}','2026-12-25 21:34:02.025361','obstacle.called','obstacle','64f6a56ca5eb','','7380bbd0ca1b','','','','obstacle.called
gwen called on borin to jump borin''s chasm.
borin''s chasm
borin
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(14,14,'db9426bba02709a89d16f83b6abf0df8f515feeb2da986066369ada540c3e100','24e743788d51a6ce85fe9bc754a4634c7210347455c98391d8fcbb361c9b7fbc','{"action":"added","at":"2026-12-25T21:34:02.041944+00:00","by":{"name":"pat","ref":"985702770b7b"},"changes":[{"field":"load","from":"70","to":"77.5"}],"character":{"name":"Borin","ref":"e892665d32d3"},"item":"Rope","kind":"sheet.changed","label":"","quantity":1}','{}','2026-12-25 21:34:02.041944','sheet.changed','sheet','985702770b7b','e892665d32d3','','','','','sheet.changed
pat added rope to borin: load 70 → 77.5 lb.
rope
borin
load
70
77.5
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(15,15,'24e743788d51a6ce85fe9bc754a4634c7210347455c98391d8fcbb361c9b7fbc','83105c79f8ced06364e72d9c6ed37c87ed3603e7b2103cd16c0922f68f0b9be6','{"at":"2026-12-25T21:34:02.050391+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"days":1,"kind":"invite.made","label":"","member":null}','{}','2026-12-25 21:34:02.050391','invite.made','people','64f6a56ca5eb','','','','','','invite.made
gwen made an invite.
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(16,16,'83105c79f8ced06364e72d9c6ed37c87ed3603e7b2103cd16c0922f68f0b9be6','71ab75c56092f227660b7611889c8a4788a61e7085e54e90b5e389bcd530b78c','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:03.917865+00:00","by":{"name":"pat","ref":"985702770b7b"},"character":{"name":"Ann","ref":"eefab63c8b31"},"commitment":"61da94e2253f0b765208910051df0ce99b0bff091223cbc58f2f85dad52cba11","crossing":0,"faces":[],"gap":"10","guarantee":"unseeded","jump":"9d26fd989681","kind":"jump.requested","label":"","leaving":[],"load":"0","note":"Borin","obstacle":null,"odds":{"caught":"7/320","cleared":"15/16","fell":"13/320"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[],"save":14,"stumble":null},"replaces":"","rule":{"name":"Strength","number":1},"seed":"","terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}','{}','2026-12-25 21:34:03.917865','jump.requested','request','985702770b7b','eefab63c8b31','','9d26fd989681','','','jump.requested
pat asked for ann''s running jump at 10 ft.
strength
pat
borin
ann
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(17,17,'71ab75c56092f227660b7611889c8a4788a61e7085e54e90b5e389bcd530b78c','44cd67f9349becbdcee179927602d98a7c36aed52a703669582eb676faada2e1','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:03.934732+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Ann","ref":"eefab63c8b31"},"commitment":"61da94e2253f0b765208910051df0ce99b0bff091223cbc58f2f85dad52cba11","commits":{"eefab63c8b31":"138f8e72917b5247da8ccdfe385dfae92ac9e5cbd72c17d1d9511e38ef0a0498"},"confirmed_by":{"name":"gwen","ref":"64f6a56ca5eb"},"gap":"10","guarantee":"unseeded","in_advance":false,"jump":"9d26fd989681","kind":"jump.rolled","label":"","leaving":[],"load":"0","note":"Borin","obstacle":null,"odds":{"caught":"7/320","cleared":"15/16","fell":"13/320"},"outcome":"cleared","owner":{"name":"pat","ref":"985702770b7b"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[],"save":14,"stumble":null},"replaces":"","roll":{"damage":null,"dice":[{"face":2,"purpose":"distance","sides":4},{"face":2,"purpose":"distance","sides":4}],"distance":"11","heap":false,"outcome":"cleared"},"rule":{"name":"Strength","number":1},"secret":"790fcdcb34a5f53c3d314f0a7ae3a7b192f5228b9bdeba3d628c8371ab173d19","seed":"","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Ann","strength":12},"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":null}','{}','2026-12-25 21:34:03.934732','jump.rolled','roll','985702770b7b','eefab63c8b31','','9d26fd989681','cleared','','jump.rolled
ann''s running jump at 10 ft: cleared by 1 ft.
strength
pat
gwen
borin
cleared
ann
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(18,18,'44cd67f9349becbdcee179927602d98a7c36aed52a703669582eb676faada2e1','aa5abbc1cf650b2795a4b22494339350ea18a11a2003e2ec3d9d420e22e30b4a','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:03.946644+00:00","by":{"name":"pat","ref":"985702770b7b"},"character":{"name":"Ann","ref":"eefab63c8b31"},"commitment":"138f8e72917b5247da8ccdfe385dfae92ac9e5cbd72c17d1d9511e38ef0a0498","crossing":0,"faces":[3,4],"gap":"10","guarantee":"unseeded","jump":"d7a194d64b64","kind":"jump.requested","label":"","leaving":[],"load":"0","note":"","obstacle":null,"odds":{"caught":"7/320","cleared":"15/16","fell":"13/320"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[],"save":14,"stumble":null},"replaces":"","rule":{"name":"Strength","number":1},"seed":"","terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}','{}','2026-12-25 21:34:03.946644','jump.requested','request','985702770b7b','eefab63c8b31','','d7a194d64b64','','','jump.requested
pat asked for ann''s running jump at 10 ft, typing the faces 3, 4.
strength
pat

ann',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(19,19,'aa5abbc1cf650b2795a4b22494339350ea18a11a2003e2ec3d9d420e22e30b4a','76f9035a2b129cd291d6273c7b94c32c702006efb769414f520c6896e54657ea','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:03.961674+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Ann","ref":"eefab63c8b31"},"commitment":"138f8e72917b5247da8ccdfe385dfae92ac9e5cbd72c17d1d9511e38ef0a0498","commits":{"eefab63c8b31":"b9986dae677f29d9bc376b7f94ea06c6b77a40ed2531323a6bb80aaa6335a876"},"confirmed_by":{"name":"gwen","ref":"64f6a56ca5eb"},"gap":"10","guarantee":"typed","in_advance":false,"jump":"d7a194d64b64","kind":"jump.rolled","label":"","leaving":[],"load":"0","note":"","obstacle":null,"odds":{"caught":"7/320","cleared":"15/16","fell":"13/320"},"outcome":"cleared","owner":{"name":"pat","ref":"985702770b7b"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[],"save":14,"stumble":null},"replaces":"","roll":{"damage":null,"dice":[{"face":3,"purpose":"distance","sides":4},{"face":4,"purpose":"distance","sides":4}],"distance":"14","heap":false,"outcome":"cleared"},"rule":{"name":"Strength","number":1},"secret":"00c87f3bb2329d37191e645c7bf88993e1ef9e88c55d4a88bbc9f9384322e7eb","seed":"","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Ann","strength":12},"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":{"name":"pat","ref":"985702770b7b"}}','{}','2026-12-25 21:34:03.961674','jump.rolled','roll','985702770b7b','eefab63c8b31','','d7a194d64b64','cleared','','jump.rolled
ann''s running jump at 10 ft: cleared by 4 ft.
strength
pat
gwen

cleared
ann',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(20,20,'76f9035a2b129cd291d6273c7b94c32c702006efb769414f520c6896e54657ea','3b8d90e852925bbc24892a5451a49cc54a300e20d3419a340ccdd4e124599e71','{"at":"2026-12-25T21:34:03.976651+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"character":{"name":"Ann","ref":"eefab63c8b31"},"commits":{"d7a194d64b64":"8ddd3d16984e5f59a69bb12abdf8405501211c1a4d4e21bc46f2f4c4367b7fcd"},"jump":"d7a194d64b64","kind":"dice.committed","label":"","obstacle":null}','{}','2026-12-25 21:34:03.976651','dice.committed','proof','64f6a56ca5eb','eefab63c8b31','','d7a194d64b64','','','dice.committed
the server committed to a secret for ann''s jump.
ann
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(21,21,'3b8d90e852925bbc24892a5451a49cc54a300e20d3419a340ccdd4e124599e71','7d8eeb0ff078d0fe3284ad4cda1846cce5366cb8b5f1a5e6ba16e962da9a62e5','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:03.977966+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Ann","ref":"eefab63c8b31"},"commitment":"138f8e72917b5247da8ccdfe385dfae92ac9e5cbd72c17d1d9511e38ef0a0498","confirmed_by":{"name":"gwen","ref":"64f6a56ca5eb"},"gap":"15","gap_was":"10","guarantee":"typed","in_advance":false,"jump":"d7a194d64b64","kind":"jump.corrected","label":"","leaving":[],"load":"0","note":"","obstacle":null,"odds":{"caught":"7/160","cleared":"1/16","fell":"143/160"},"outcome":"fell","owner":{"name":"pat","ref":"985702770b7b"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[],"save":14,"stumble":null},"reason":"Misread the map","replaces":"","roll":{"damage":null,"dice":[{"face":3,"purpose":"distance","sides":4},{"face":4,"purpose":"distance","sides":4},{"face":13,"purpose":"save","sides":20}],"distance":"14","heap":false,"outcome":"fell"},"rule":{"name":"Strength","number":1},"secret":"189623df1bdeb332fbc4c6d964a71abe959aece44542afbfb49ed89b90797508","seed":"","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Ann","strength":12},"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":{"name":"pat","ref":"985702770b7b"}}','{}','2026-12-25 21:34:03.977966','jump.corrected','roll','985702770b7b','eefab63c8b31','','d7a194d64b64','fell','','jump.corrected
gwen corrected ann''s gap (gap 10 → 15 ft): fell, 1 ft short. “misread the map”
pat
gwen
ann

fell
strength
misread the map',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(22,22,'7d8eeb0ff078d0fe3284ad4cda1846cce5366cb8b5f1a5e6ba16e962da9a62e5','d505501b5e2331b9842e1c533f6256b24fcbe23128d14a60c53631d2d45a4760','{"at":"2026-12-25T21:34:03.987366+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"character":{"name":"Ann","ref":"eefab63c8b31"},"jump":"d7a194d64b64","kind":"jump.voided","label":"","obstacle":null,"reason":"Cocked die"}','{}','2026-12-25 21:34:03.987366','jump.voided','void','64f6a56ca5eb','eefab63c8b31','','d7a194d64b64','','','jump.voided
gwen voided ann''s roll. “cocked die”
cocked die
ann
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(23,23,'d505501b5e2331b9842e1c533f6256b24fcbe23128d14a60c53631d2d45a4760','12630e9487332bca29745de6ae27d4798cffd6687906a89c259d4d9ef6b3ebf3','{"at":"2026-12-25T21:34:03.998875+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"changes":[{"field":"name","from":"Strength","to":"Movement"},{"field":"summary","from":"Strength sets the dice. Ancestry, Dexterity, armor and load adjust them, and a near miss may catch the ledge.","to":"You jump as far as you move. A failed Dexterity check is a stumble that costs distance."},{"field":"credit","from":"A Swords & Wizardry house rule from the Old School Reactionary blog.","to":"A house rule from the Jovial Priest blog."},{"field":"source","from":"http://oldschoolreactionary.blogspot.com/2017/02/swords-wizardry-house-rules-jumping.html","to":"http://jovialpriest.blogspot.com/2012/04/j-is-for-jumping-hitting-trail-with.html"},{"field":"rulings 1","from":"Gnomes jump as dwarves do, as in the Dungeoneer''s Survival Guide.","to":"When dice explode, an added die can explode again, until the minimum distance is reached."},{"field":"rulings 2","from":"The source asks for size modifiers but gives no figures; these are ours.","to":"Advancement helps running jumps only."},{"field":"rulings 3","from":"The source prints the third load band as 101–50. The game''s movement table shows that it means 101–150.","to":"Being nimble or clumsy has no effect."},{"field":"rulings 4","from":"Past the last load band there is no jump.","to":"Halves are kept: move 9 is a standing jump of 4.5 ft."},{"field":"rulings 5","from":"The ledge margin comes from the source''s example of barely missing.","to":"With move 0 there is no jump."},{"field":"rows 3–4 standing","from":"1d4+2","to":""},{"field":"rows 3–4 running","from":"2d4+5","to":""},{"field":"rows 5–6 standing","from":"1d4+3","to":""},{"field":"rows 5–6 running","from":"2d4+6","to":""},{"field":"rows 7–15 standing","from":"1d4+4","to":""},{"field":"rows 7–15 running","from":"2d4+7","to":""},{"field":"rows 16–16 standing","from":"1d4+5","to":""},{"field":"rows 16–16 running","from":"2d4+8","to":""},{"field":"rows 17–17 standing","from":"1d4+6","to":""},{"field":"rows 17–17 running","from":"2d4+9","to":""},{"field":"rows 18–18 standing","from":"1d4+7","to":""},{"field":"rows 18–18 running","from":"2d4+10","to":""},{"field":"modifiers dexterity 1–8 feet","from":"-1","to":""},{"field":"modifiers dexterity 13–25 feet","from":"1","to":""},{"field":"ancestries human feet","from":"0","to":""},{"field":"ancestries elf feet","from":"0","to":""},{"field":"ancestries half-elf feet","from":"0","to":""},{"field":"ancestries half-orc feet","from":"0","to":""},{"field":"ancestries halfling feet","from":"-1","to":""},{"field":"ancestries dwarf feet","from":"-2","to":""},{"field":"ancestries gnome feet","from":"-2","to":""},{"field":"load up to 75 lb feet","from":"0","to":""},{"field":"load up to 100 lb feet","from":"-1","to":""},{"field":"load up to 150 lb feet","from":"-2","to":""},{"field":"load up to 300 lb feet","from":"-4","to":""},{"field":"options ledge margin","from":"1","to":"0"},{"field":"options exploding","from":"no","to":"yes"},{"field":"jumps standing move times","from":"0","to":"0.5"},{"field":"jumps standing stumble","from":"","to":"1d2"},{"field":"jumps standing advances","from":"yes","to":"no"},{"field":"jumps running move times","from":"0","to":"2"},{"field":"jumps running stumble","from":"","to":"1d6"},{"field":"sizes tiny feet","from":"-2","to":""},{"field":"sizes small feet","from":"-1","to":""},{"field":"sizes large feet","from":"3","to":""},{"field":"sizes large die","from":"6","to":""},{"field":"sizes huge feet","from":"6","to":""},{"field":"sizes huge die","from":"8","to":""},{"field":"armor mail","from":"-2","to":""},{"field":"armor plate","from":"-3","to":""},{"field":"agility nimble","from":"1","to":""},{"field":"agility clumsy","from":"-1","to":""},{"field":"options advance by class thief","from":"","to":"2"}],"kind":"rules.saved","label":"","rule":{"name":"Movement","number":2},"toml":"format = 1\nname = \"Movement\"\nsummary = \"You jump as far as you move. A failed Dexterity check is a stumble that costs distance.\"\ncredit = \"A house rule from the Jovial Priest blog.\"\nsource = \"http://jovialpriest.blogspot.com/2012/04/j-is-for-jumping-hitting-trail-with.html\"\nrulings = [\n    \"When dice explode, an added die can explode again, until the minimum distance is reached.\",\n    \"Advancement helps running jumps only.\",\n    \"Being nimble or clumsy has no effect.\",\n    \"Halves are kept: move 9 is a standing jump of 4.5 ft.\",\n    \"With move 0 there is no jump.\",\n]\n\n[options]\nexploding = true\n\n[options.advance_by_class]\nthief = 2\n\n[jumps.standing]\nmove_times = 0.5\nstumble = \"1d2\"\nleaping = 30\n\n[jumps.running]\nmove_times = 2\nstumble = \"1d6\"\nleaping = 30\nadvances = true\n"}','{}','2026-12-25 21:34:03.998875','rules.saved','rules','64f6a56ca5eb','','','','','','rules.saved
gwen saved the rule movement, version 2, in place of strength, with 52 changes.
movement
name
strength
summary
strength sets the dice. ancestry, dexterity, armor and load adjust them, and a near miss may catch the ledge.
you jump as far as you move. a failed dexterity check is a stumble that costs distance.
credit
a swords & wizardry house rule from the old school reactionary blog.
a house rule from the jovial priest blog.
source
http://oldschoolreactionary.blogspot.com/2017/02/swords-wizardry-house-rules-jumping.html
http://jovialpriest.blogspot.com/2012/04/j-is-for-jumping-hitting-trail-with.html
rulings 1
gnomes jump as dwarves do, as in the dungeoneer''s survival guide.
when dice explode, an added die can explode again, until the minimum distance is reached.
rulings 2
the source asks for size modifiers but gives no figures; these are ours.
advancement helps running jumps only.
rulings 3
the source prints the third load band as 101–50. the game''s movement table shows that it means 101–150.
being nimble or clumsy has no effect.
rulings 4
past the last load band there is no jump.
halves are kept: move 9 is a standing jump of 4.5 ft.
rulings 5
the ledge margin comes from the source''s example of barely missing.
with move 0 there is no jump.
rows 3–4 standing
1d4+2

rows 3–4 running
2d4+5
rows 5–6 standing
1d4+3
rows 5–6 running
2d4+6
rows 7–15 standing
1d4+4
rows 7–15 running
2d4+7
rows 16–16 standing
1d4+5
rows 16–16 running
2d4+8
rows 17–17 standing
1d4+6
rows 17–17 running
2d4+9
rows 18–18 standing
1d4+7
rows 18–18 running
2d4+10
modifiers dexterity 1–8 feet
-1
modifiers dexterity 13–25 feet
1
ancestries human feet
0
ancestries elf feet
ancestries half-elf feet
ancestries half-orc feet
ancestries halfling feet
ancestries dwarf feet
-2
ancestries gnome feet
load up to 75 lb feet
load up to 100 lb feet
load up to 150 lb feet
load up to 300 lb feet
-4
options ledge margin
options exploding
no
yes
jumps standing move times
0.5
jumps standing stumble
1d2
jumps standing advances
jumps running move times
2
jumps running stumble
1d6
sizes tiny feet
sizes small feet
sizes large feet
3
sizes large die
6
sizes huge feet
sizes huge die
8
armor mail
armor plate
-3
agility nimble
agility clumsy
options advance by class thief
gwen',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(24,24,'12630e9487332bca29745de6ae27d4798cffd6687906a89c259d4d9ef6b3ebf3','94c1aefbf9659fc2436df67af6073c5fce7377002f57b36c13c7c59a3aa1611c','{"at":"2026-12-25T21:34:04.008745+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"changes":[],"kind":"obstacle.made","label":"","obstacle":{"name":"The dark","ref":"4b36fd80cffc"},"seals":{"gap":"fbb6a661aa4db0a37662605a59d4e54760556a6c57c0bc0ebd0aa495ad99638b"}}','{"gap":{"salt":"ab5665d889f15ec4b382b49c97e1433e","value":{"gap":"20"}}}','2026-12-25 21:34:04.008745','obstacle.made','obstacle','64f6a56ca5eb','','4b36fd80cffc','','','','obstacle.made
gwen described the dark.
the dark
gwen
',1,1,NULL);
INSERT INTO "campaign_entry" VALUES(25,25,'94c1aefbf9659fc2436df67af6073c5fce7377002f57b36c13c7c59a3aa1611c','7159984b3f7f39fa7b6e7ca0f2a6db38c889c21f5d24bc9c7d30005f7c09827a','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:04.025316+00:00","by":{"name":"pat","ref":"985702770b7b"},"character":{"name":"Ann","ref":"eefab63c8b31"},"commitment":"b9986dae677f29d9bc376b7f94ea06c6b77a40ed2531323a6bb80aaa6335a876","crossing":1,"faces":[],"guarantee":"player","jump":"587022c24f1c","kind":"jump.requested","label":"","leaving":[],"load":"0","note":"","obstacle":{"name":"The dark","ref":"4b36fd80cffc"},"plan":{"basis":"","dice":"0","kind":"running","landing":null,"leaping":false,"ledge_margin":"0","minimum":"0","modifiers":[{"feet":"24","reason":"Move 12 × 2"}],"save":14,"stumble":{"avoided_on":10,"dice":"1d6!"}},"replaces":"","rule":{"name":"Movement","number":2},"seals":{"gap":"68312c30559019c5516433f28416d0639f6ab08f6e8012dc9626c6b19e820ead"},"seed":"abc","terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}','{"gap":{"salt":"2dc6c7a7ec756abbd6e48c2f7c56f54b","value":{"gap":"20","odds":{"caught":"0","cleared":"5/6","fell":"1/6"}}}}','2026-12-25 21:34:04.025316','jump.requested','request','985702770b7b','eefab63c8b31','4b36fd80cffc','587022c24f1c','','','jump.requested
pat asked for ann''s running jump at the dark.
movement
move 12 × 2
pat

ann
the dark',1,1,NULL);
INSERT INTO "campaign_entry" VALUES(26,26,'7159984b3f7f39fa7b6e7ca0f2a6db38c889c21f5d24bc9c7d30005f7c09827a','fa3962f11ab6bcd49caa121b33210f58ba3765f18443561aeef7b8d54f2caada','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:04.040154+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Ann","ref":"eefab63c8b31"},"commitment":"b9986dae677f29d9bc376b7f94ea06c6b77a40ed2531323a6bb80aaa6335a876","commits":{"eefab63c8b31":"ad97e3846108e1023498313ec790690275ff78602f1585ed26bd82a2aaedde58"},"confirmed_by":{"name":"gwen","ref":"64f6a56ca5eb"},"guarantee":"player","in_advance":false,"jump":"587022c24f1c","kind":"jump.rolled","label":"","leaving":[],"load":"0","note":"","obstacle":{"name":"The dark","ref":"4b36fd80cffc"},"outcome":"cleared","owner":{"name":"pat","ref":"985702770b7b"},"plan":{"basis":"","dice":"0","kind":"running","landing":null,"leaping":false,"ledge_margin":"0","minimum":"0","modifiers":[{"feet":"24","reason":"Move 12 × 2"}],"save":14,"stumble":{"avoided_on":10,"dice":"1d6!"}},"replaces":"","rule":{"name":"Movement","number":2},"seals":{"gap":"8a5189d99aa98b75d03b57a6df99845e91e597f154d161fedc8dce17d7df5b3c"},"seed":"abc","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Ann","strength":12},"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":null}','{"gap":{"salt":"550be8943a5d2157b12b0544990e9bba","value":{"gap":"20","odds":{"caught":"0","cleared":"5/6","fell":"1/6"},"roll":{"damage":null,"dice":[{"face":4,"purpose":"check","sides":20}],"distance":"24","heap":false,"outcome":"cleared"},"secret":"be74cf4f309fa61dc1f88437808f1fd214b383e43a64e42aa78ed9f63edbc940"}}}','2026-12-25 21:34:04.040154','jump.rolled','roll','985702770b7b','eefab63c8b31','4b36fd80cffc','587022c24f1c','cleared','','jump.rolled
ann''s running jump at the dark: cleared.
movement
move 12 × 2
pat
gwen

cleared
ann
the dark',1,1,NULL);
INSERT INTO "campaign_entry" VALUES(27,27,'fa3962f11ab6bcd49caa121b33210f58ba3765f18443561aeef7b8d54f2caada','d8fc1acad87e58f677b7eafea6bff74b5d06c0c5cf65b38e272581c427227352','{"kind":"sealed","seals":{"entry":"a5c4b1505ad0d1f493d83f0121ba6760ff9afccc2f1580d75a946fff725b725d"}}','{"entry":{"salt":"44bca5fff888263b993c2e69a95197aa","value":{"at":"2026-12-25T21:34:04.049044+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"character":{"name":"Lurker","ref":"ba78ae322aab"},"commits":{},"kind":"sheet.created","label":"","owner":null,"sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Lurker","strength":12}}}}','2026-12-25 21:34:04.049044','sheet.created','sheet','64f6a56ca5eb','ba78ae322aab','','','','','sheet.created
gwen added lurker.
lurker
gwen
',1,NULL,2);
INSERT INTO "campaign_entry" VALUES(28,28,'d8fc1acad87e58f677b7eafea6bff74b5d06c0c5cf65b38e272581c427227352','a10d451ab26eff234e71f6b906e4304941e5652356b6655fef819e8f7f20852b','{"kind":"sealed","seals":{"entry":"307126f701b1a9f5a421975b8e623f96b8b4c8241999fb581eed5d1a0993fb71"}}','{"entry":{"salt":"bef6fc92302432331e1abfe497cce204","value":{"at":"2026-12-25T21:34:04.060458+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"character":{"name":"Lurker","ref":"ba78ae322aab"},"commits":{"97bfef476ac5":"20a28fb54707113e7391d07c33961bacd90f1d1e0b188ea6ca9818931ea35896"},"jump":"97bfef476ac5","kind":"dice.committed","label":"","obstacle":null}}}','2026-12-25 21:34:04.060458','dice.committed','proof','64f6a56ca5eb','ba78ae322aab','','97bfef476ac5','','','dice.committed
the server committed to a secret for lurker''s jump.
lurker
gwen
',1,NULL,3);
INSERT INTO "campaign_entry" VALUES(29,29,'a10d451ab26eff234e71f6b906e4304941e5652356b6655fef819e8f7f20852b','6a439fc590b43c13e6bfd484a735a704e6bd42fb4321c508bd76e2ecbece82ba','{"kind":"sealed","seals":{"entry":"97bed2d007c309a3f16e5652d240914c1d1734cb7635c59b7c5b544001e0176d"}}','{"entry":{"salt":"9b53ecfc76fc660c09031942daeecfcd","value":{"asked_by":{"name":"gwen","ref":"64f6a56ca5eb"},"at":"2026-12-25T21:34:04.061533+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"character":{"name":"Lurker","ref":"ba78ae322aab"},"commitment":"20a28fb54707113e7391d07c33961bacd90f1d1e0b188ea6ca9818931ea35896","crossing":0,"faces":[],"gap":"10","guarantee":"gm","jump":"97bfef476ac5","kind":"jump.requested","label":"","leaving":[],"load":"0","note":"","obstacle":null,"odds":{"caught":"0","cleared":"107/108","fell":"1/108"},"plan":{"basis":"","dice":"0","kind":"running","landing":null,"leaping":false,"ledge_margin":"0","minimum":"0","modifiers":[{"feet":"24","reason":"Move 12 × 2"}],"save":14,"stumble":{"avoided_on":10,"dice":"1d6!"}},"replaces":"","rule":{"name":"Movement","number":2},"seed":"","terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}}}','2026-12-25 21:34:04.061533','jump.requested','request','64f6a56ca5eb','ba78ae322aab','','97bfef476ac5','','','jump.requested
gwen asked for lurker''s running jump at 10 ft.
movement
move 12 × 2
gwen

lurker',1,NULL,3);
INSERT INTO "campaign_entry" VALUES(30,30,'6a439fc590b43c13e6bfd484a735a704e6bd42fb4321c508bd76e2ecbece82ba','337f60e121c06a4cf0e5a150f40c9ffe937fcbe914d70d882922faec3a5d3b08','{"kind":"sealed","seals":{"entry":"bfd200d1529a197725c6f5b60480b682a91d6cafb0cb98be135658c37c7c1503"}}','{"entry":{"salt":"13f038c6a15ffaf47a25af5bca5b8337","value":{"asked_by":{"name":"gwen","ref":"64f6a56ca5eb"},"at":"2026-12-25T21:34:04.076525+00:00","by":{"name":"gwen","ref":"64f6a56ca5eb"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Lurker","ref":"ba78ae322aab"},"commitment":"20a28fb54707113e7391d07c33961bacd90f1d1e0b188ea6ca9818931ea35896","commits":{},"confirmed_by":{"name":"gwen","ref":"64f6a56ca5eb"},"gap":"10","guarantee":"gm","in_advance":false,"jump":"97bfef476ac5","kind":"jump.rolled","label":"","leaving":[],"load":"0","note":"","obstacle":null,"odds":{"caught":"0","cleared":"107/108","fell":"1/108"},"outcome":"cleared","owner":null,"plan":{"basis":"","dice":"0","kind":"running","landing":null,"leaping":false,"ledge_margin":"0","minimum":"0","modifiers":[{"feet":"24","reason":"Move 12 × 2"}],"save":14,"stumble":{"avoided_on":10,"dice":"1d6!"}},"replaces":"","roll":{"damage":null,"dice":[{"face":2,"purpose":"check","sides":20}],"distance":"24","heap":false,"outcome":"cleared"},"rule":{"name":"Movement","number":2},"secret":"9244bcefdb5a33cbc3432b8629f6a268d84c5620d9c6815504f34b3dc13fd9a5","seed":"","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Lurker","strength":12},"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":null}}}','2026-12-25 21:34:04.076525','jump.rolled','roll','64f6a56ca5eb','ba78ae322aab','','97bfef476ac5','cleared','','jump.rolled
lurker''s running jump at 10 ft: cleared by 14 ft.
movement
move 12 × 2
gwen

cleared
lurker',1,NULL,3);
INSERT INTO "campaign_entry" VALUES(31,31,'337f60e121c06a4cf0e5a150f40c9ffe937fcbe914d70d882922faec3a5d3b08','f2690082b0e6509f80ead49854af2167d68baab3fb6715726fc4c4be533cc5fa','{"asked_by":{"name":"pat","ref":"985702770b7b"},"at":"2026-12-25T21:34:04.089670+00:00","by":{"name":"pat","ref":"985702770b7b"},"character":{"name":"Ann","ref":"eefab63c8b31"},"commitment":"ad97e3846108e1023498313ec790690275ff78602f1585ed26bd82a2aaedde58","crossing":0,"faces":[],"gap":"10","guarantee":"unseeded","jump":"0b88ee9713fc","kind":"jump.requested","label":"","leaving":[],"load":"0","note":"","obstacle":null,"odds":{"caught":"0","cleared":"107/108","fell":"1/108"},"plan":{"basis":"","dice":"0","kind":"running","landing":null,"leaping":false,"ledge_margin":"0","minimum":"0","modifiers":[{"feet":"24","reason":"Move 12 × 2"}],"save":14,"stumble":{"avoided_on":10,"dice":"1d6!"}},"replaces":"","rule":{"name":"Movement","number":2},"seed":"","terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}','{}','2026-12-25 21:34:04.089670','jump.requested','request','985702770b7b','eefab63c8b31','','0b88ee9713fc','','','jump.requested
pat asked for ann''s running jump at 10 ft.
movement
move 12 × 2
pat

ann',1,NULL,NULL);
CREATE TABLE "campaign_invite" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "code" varchar(32) NOT NULL UNIQUE, "made_at" datetime NOT NULL, "expires_at" datetime NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "seat_id" bigint NULL UNIQUE REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "campaign_invite" VALUES(1,'iXaB5N-JkxWsH0GNaZE1lw','2026-12-25 21:33:59.922855','2026-12-26 21:33:59.922583',1,NULL);
INSERT INTO "campaign_invite" VALUES(2,'rTUyLoJio5QO5OneoBHfgQ','2026-12-25 21:34:02.051745','2026-12-26 21:34:02.051488',1,NULL);
CREATE TABLE "campaign_item" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "name" varchar(100) NOT NULL, "weight" bigint NOT NULL, "quantity" integer unsigned NOT NULL CHECK ("quantity" >= 0), "kind" varchar(8) NOT NULL, "armor" varchar(5) NOT NULL, "denomination" varchar(4) NOT NULL, "worn" bool NOT NULL, "dropped" bool NOT NULL, "stored" bool NOT NULL, "container" bool NOT NULL, "weightless_contents" bool NOT NULL, "jump_bonus" bigint NOT NULL, "leaping" bool NOT NULL, "whereabouts" varchar(100) NOT NULL, "left_at" varchar(12) NOT NULL, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "parent_id" bigint NULL REFERENCES "campaign_item" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "weight_is_not_negative" CHECK ("weight" >= 0), CONSTRAINT "not_inside_itself" CHECK (NOT ("parent_id" = ("id") AND "parent_id" IS NOT NULL)));
INSERT INTO "campaign_item" VALUES(1,'6e0741fdfcef','Plate mail',700000,1,'armor','plate','',1,0,0,0,0,0,0,'','',2,NULL);
INSERT INTO "campaign_item" VALUES(2,'31aa44df8453','Borin''s pack',50000,1,'gear','','',0,1,0,1,0,0,0,'Borin''s chasm','7380bbd0ca1b',2,NULL);
INSERT INTO "campaign_item" VALUES(3,'6e63251e0f48','Loot',400000,1,'gear','','',0,0,0,0,0,0,0,'','',2,2);
INSERT INTO "campaign_item" VALUES(4,'b32c199c709b','Rope',75000,1,'gear','','',0,0,0,0,0,0,0,'','',2,NULL);
CREATE TABLE "campaign_member" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "name" varchar(100) NOT NULL, "is_gm" bool NOT NULL, "left_at" datetime NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "campaign_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_seat_each" UNIQUE ("campaign_id", "user_id"), CONSTRAINT "member_ref" UNIQUE ("campaign_id", "ref"));
INSERT INTO "campaign_member" VALUES(1,'64f6a56ca5eb','gwen',1,NULL,1,1);
INSERT INTO "campaign_member" VALUES(2,'985702770b7b','pat',0,NULL,1,2);
INSERT INTO "campaign_member" VALUES(3,'b695024fe74c','olly',0,NULL,1,3);
CREATE TABLE "campaign_seal" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "lifted" bool NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "campaign_seal" VALUES(1,'484922f5b499',0,1);
INSERT INTO "campaign_seal" VALUES(2,'e7d83d83b14c',0,1);
INSERT INTO "campaign_seal" VALUES(3,'07dab4a1999f',0,1);
CREATE TABLE "campaign_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "username" varchar(40) NOT NULL UNIQUE, "email" varchar(254) NOT NULL, "wants_mail" bool NOT NULL, "time_zone" varchar(64) NOT NULL, "is_operator" bool NOT NULL);
INSERT INTO "campaign_user" VALUES(1,'!9owTDL2aXiEeN88ZwjMDoaxeU7hNsj6GwflAQBOY',NULL,'gwen','',0,'',0);
INSERT INTO "campaign_user" VALUES(2,'!Cwo75lO07eJP4yi0qxkgWnXmWlasL8EEkUyxFXVZ',NULL,'pat','',0,'',0);
INSERT INTO "campaign_user" VALUES(3,'!EGjoCTcBcbVDpO9OtMC9kA9P2wxy1aUuJvHzOKZc',NULL,'olly','',0,'',0);
INSERT INTO "campaign_user" VALUES(4,'!nDwm5Q44tKCnudEOK3Yn5WK7a1DifCmDpjTeyDX7',NULL,'stan','',0,'',0);
INSERT INTO "campaign_user" VALUES(5,'!5lH6djsS74vQ4tmAXzAymSczlISeVVZNEuPc7zao',NULL,'zed','',0,'',0);
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
INSERT INTO "django_content_type" VALUES(1,'campaign','campaign');
INSERT INTO "django_content_type" VALUES(2,'campaign','user');
INSERT INTO "django_content_type" VALUES(3,'campaign','apitoken');
INSERT INTO "django_content_type" VALUES(4,'campaign','member');
INSERT INTO "django_content_type" VALUES(5,'campaign','invite');
INSERT INTO "django_content_type" VALUES(6,'campaign','seal');
INSERT INTO "django_content_type" VALUES(7,'campaign','entry');
INSERT INTO "django_content_type" VALUES(8,'campaign','character');
INSERT INTO "django_content_type" VALUES(9,'campaign','item');
INSERT INTO "django_content_type" VALUES(10,'jumps','obstacle');
INSERT INTO "django_content_type" VALUES(11,'jumps','jump');
INSERT INTO "django_content_type" VALUES(12,'jumps','call');
INSERT INTO "django_content_type" VALUES(13,'jumps','ruleversion');
INSERT INTO "django_content_type" VALUES(14,'jumps','channel');
INSERT INTO "django_content_type" VALUES(15,'axes','accessattempt');
INSERT INTO "django_content_type" VALUES(16,'axes','accesslog');
INSERT INTO "django_content_type" VALUES(17,'axes','accessfailurelog');
INSERT INTO "django_content_type" VALUES(18,'axes','accessattemptexpiration');
INSERT INTO "django_content_type" VALUES(19,'auth','permission');
INSERT INTO "django_content_type" VALUES(20,'auth','group');
INSERT INTO "django_content_type" VALUES(21,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(22,'sessions','session');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'contenttypes','0001_initial','2026-12-25 21:33:57.498934');
INSERT INTO "django_migrations" VALUES(2,'contenttypes','0002_remove_content_type_name','2026-12-25 21:33:57.516211');
INSERT INTO "django_migrations" VALUES(3,'auth','0001_initial','2026-12-25 21:33:57.545504');
INSERT INTO "django_migrations" VALUES(4,'auth','0002_alter_permission_name_max_length','2026-12-25 21:33:57.562238');
INSERT INTO "django_migrations" VALUES(5,'auth','0003_alter_user_email_max_length','2026-12-25 21:33:57.575693');
INSERT INTO "django_migrations" VALUES(6,'auth','0004_alter_user_username_opts','2026-12-25 21:33:57.590692');
INSERT INTO "django_migrations" VALUES(7,'auth','0005_alter_user_last_login_null','2026-12-25 21:33:57.602827');
INSERT INTO "django_migrations" VALUES(8,'auth','0006_require_contenttypes_0002','2026-12-25 21:33:57.605647');
INSERT INTO "django_migrations" VALUES(9,'auth','0007_alter_validators_add_error_messages','2026-12-25 21:33:57.617779');
INSERT INTO "django_migrations" VALUES(10,'auth','0008_alter_user_username_max_length','2026-12-25 21:33:57.632062');
INSERT INTO "django_migrations" VALUES(11,'auth','0009_alter_user_last_name_max_length','2026-12-25 21:33:57.645180');
INSERT INTO "django_migrations" VALUES(12,'auth','0010_alter_group_name_max_length','2026-12-25 21:33:57.659933');
INSERT INTO "django_migrations" VALUES(13,'auth','0011_update_proxy_permissions','2026-12-25 21:33:57.672029');
INSERT INTO "django_migrations" VALUES(14,'auth','0012_alter_user_first_name_max_length','2026-12-25 21:33:57.680838');
INSERT INTO "django_migrations" VALUES(15,'axes','0001_initial','2026-12-25 21:33:57.687406');
INSERT INTO "django_migrations" VALUES(16,'axes','0002_auto_20151217_2044','2026-12-25 21:33:57.738456');
INSERT INTO "django_migrations" VALUES(17,'axes','0003_auto_20160322_0929','2026-12-25 21:33:57.764959');
INSERT INTO "django_migrations" VALUES(18,'axes','0004_auto_20181024_1538','2026-12-25 21:33:57.783771');
INSERT INTO "django_migrations" VALUES(19,'axes','0005_remove_accessattempt_trusted','2026-12-25 21:33:57.792281');
INSERT INTO "django_migrations" VALUES(20,'axes','0006_remove_accesslog_trusted','2026-12-25 21:33:57.799497');
INSERT INTO "django_migrations" VALUES(21,'axes','0007_alter_accessattempt_unique_together','2026-12-25 21:33:57.812434');
INSERT INTO "django_migrations" VALUES(22,'axes','0008_accessfailurelog','2026-12-25 21:33:57.817737');
INSERT INTO "django_migrations" VALUES(23,'axes','0009_add_session_hash','2026-12-25 21:33:57.825685');
INSERT INTO "django_migrations" VALUES(24,'axes','0010_accessattemptexpiration','2026-12-25 21:33:57.830437');
INSERT INTO "django_migrations" VALUES(25,'campaign','0001_initial','2026-12-25 21:33:58.097164');
INSERT INTO "django_migrations" VALUES(26,'jumps','0001_initial','2026-12-25 21:33:58.496950');
INSERT INTO "django_migrations" VALUES(27,'sessions','0001_initial','2026-12-25 21:33:58.504595');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "jumps_call" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "by_id" bigint NOT NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "obstacle_id" bigint NOT NULL REFERENCES "jumps_obstacle" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_call" UNIQUE ("obstacle_id", "character_id"));
INSERT INTO "jumps_call" VALUES(1,1,2,1);
CREATE TABLE "jumps_channel" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "address" varchar(500) NOT NULL, "site" varchar(300) NOT NULL, "sent_through" bigint unsigned NOT NULL CHECK ("sent_through" >= 0), "due_at" datetime NOT NULL, "failures" integer unsigned NOT NULL CHECK ("failures" >= 0), "problem" varchar(200) NOT NULL, "stopped" bool NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "member_id" bigint NULL UNIQUE REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "jumps_jump" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "crossing" integer unsigned NOT NULL CHECK ("crossing" >= 0), "status" varchar(9) NOT NULL, "kind" varchar(8) NOT NULL, "drops" text NOT NULL CHECK ((JSON_VALID("drops") OR "drops" IS NULL)), "revision" varchar(64) NOT NULL, "dice_secret" varchar(64) NOT NULL, "idempotency_key" varchar(200) NOT NULL, "request_digest" varchar(64) NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "entry_id" bigint NOT NULL REFERENCES "campaign_entry" ("id") DEFERRABLE INITIALLY DEFERRED, "requester_id" bigint NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, "obstacle_id" bigint NULL REFERENCES "jumps_obstacle" ("id") DEFERRABLE INITIALLY DEFERRED, "replaces_id" bigint NULL UNIQUE REFERENCES "jumps_jump" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "jump_ref" UNIQUE ("campaign_id", "ref"));
INSERT INTO "jumps_jump" VALUES(1,'ab0a105ae8da',1,'rolled','running','{"31aa44df8453": 1}','1.1.1','','','063142cbc809ac59aeb6f6c5d72a53e1184ade175267f0f845eaa31bf5f0e27a',1,2,12,2,NULL,1,NULL);
INSERT INTO "jumps_jump" VALUES(2,'9d26fd989681',0,'rolled','running','{}','1.1.0','','','93c4969baad27de54d26c014e84e60498da685096aad6d58c0f1895e57c8c1bb',1,1,17,2,NULL,NULL,NULL);
INSERT INTO "jumps_jump" VALUES(3,'d7a194d64b64',0,'void','running','{}','1.1.0','','','b7b77244e6e7e8f54f1483435099c0288f2abba2603d9897a14b8c688e2a5bf4',1,1,21,2,NULL,NULL,NULL);
INSERT INTO "jumps_jump" VALUES(4,'587022c24f1c',1,'rolled','running','{}','1.2.1','','','12e4d11cf062bd52443a1e689d0aeba82d9850155b6def1bddf5443ca7acce77',1,1,26,2,NULL,2,NULL);
INSERT INTO "jumps_jump" VALUES(5,'97bfef476ac5',0,'rolled','running','{}','1.2.0','','','d392cbe5a3701c65fa32b65cd58fb9a48c45949443634acc3b970e10c6fdcdff',1,3,30,1,3,NULL,NULL);
INSERT INTO "jumps_jump" VALUES(6,'0b88ee9713fc',0,'pending','running','{}','1.2.0','276f29913cb0c501a83f8226563e540e1372dcec749b4bb205219d84488ebb8e','','45b423e792dac9f2ff30763a613c70f2ae74ebff336eeb151472649eeda10359',1,1,31,2,NULL,NULL,NULL);
CREATE TABLE "jumps_obstacle" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "name" varchar(100) NOT NULL, "description" text NOT NULL, "is_height" bool NOT NULL, "gap" bigint NOT NULL, "run_up" bigint NULL, "footing" bigint NOT NULL, "footing_reason" varchar(100) NOT NULL, "ledge" bool NOT NULL, "thin" bool NOT NULL, "closed" bool NOT NULL, "crossing" integer unsigned NOT NULL CHECK ("crossing" >= 0), "revision" integer unsigned NOT NULL CHECK ("revision" >= 0), "approved_by_id" bigint NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "gap_seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "obstacle_ref" UNIQUE ("campaign_id", "ref"));
INSERT INTO "jumps_obstacle" VALUES(1,'7380bbd0ca1b','Borin''s chasm','Borin sees water.',0,100000,NULL,0,'',1,1,0,1,1,NULL,1,NULL);
INSERT INTO "jumps_obstacle" VALUES(2,'4b36fd80cffc','The dark','',0,200000,NULL,0,'',1,1,0,1,1,NULL,1,1);
CREATE TABLE "jumps_ruleversion" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "toml" text NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "rule_number" UNIQUE ("campaign_id", "number"));
INSERT INTO "jumps_ruleversion" VALUES(1,1,'format = 1
name = "Strength"
summary = "Strength sets the dice. Ancestry, Dexterity, armor and load adjust them, and a near miss may catch the ledge."
credit = "A Swords & Wizardry house rule from the Old School Reactionary blog."
source = "http://oldschoolreactionary.blogspot.com/2017/02/swords-wizardry-house-rules-jumping.html"
rulings = [
    "Gnomes jump as dwarves do, as in the Dungeoneer''s Survival Guide.",
    "The source asks for size modifiers but gives no figures; these are ours.",
    "The source prints the third load band as 101–50. The game''s movement table shows that it means 101–150.",
    "Past the last load band there is no jump.",
    "The ledge margin comes from the source''s example of barely missing.",
]
rows = [
    { from = 3, to = 4, standing = "1d4+2", running = "2d4+5" },
    { from = 5, to = 6, standing = "1d4+3", running = "2d4+6" },
    { from = 7, to = 15, standing = "1d4+4", running = "2d4+7" },
    { from = 16, to = 16, standing = "1d4+5", running = "2d4+8" },
    { from = 17, to = 17, standing = "1d4+6", running = "2d4+9" },
    { from = 18, to = 18, standing = "1d4+7", running = "2d4+10" },
]
modifiers = [
    { from = 1, to = 8, score = "dexterity", feet = -1 },
    { from = 13, to = 25, score = "dexterity", feet = 1 },
]
ancestries = [
    { name = "human" },
    { name = "elf" },
    { name = "half-elf" },
    { name = "half-orc" },
    { name = "halfling", feet = -1 },
    { name = "dwarf", feet = -2 },
    { name = "gnome", feet = -2 },
]
load = [
    { up_to = 75 },
    { up_to = 100, feet = -1 },
    { up_to = 150, feet = -2 },
    { up_to = 300, feet = -4 },
]

[options]
ledge_margin = 1

[jumps.standing]
leaping = 30
advances = true

[jumps.running]
leaping = 30
advances = true

[sizes.tiny]
feet = -2

[sizes.small]
feet = -1

[sizes.large]
feet = 3
die = 6

[sizes.huge]
feet = 6
die = 8

[armor]
mail = -2
plate = -3

[agility]
nimble = 1
clumsy = -1
',1);
INSERT INTO "jumps_ruleversion" VALUES(2,2,'format = 1
name = "Movement"
summary = "You jump as far as you move. A failed Dexterity check is a stumble that costs distance."
credit = "A house rule from the Jovial Priest blog."
source = "http://jovialpriest.blogspot.com/2012/04/j-is-for-jumping-hitting-trail-with.html"
rulings = [
    "When dice explode, an added die can explode again, until the minimum distance is reached.",
    "Advancement helps running jumps only.",
    "Being nimble or clumsy has no effect.",
    "Halves are kept: move 9 is a standing jump of 4.5 ft.",
    "With move 0 there is no jump.",
]

[options]
exploding = true

[options.advance_by_class]
thief = 2

[jumps.standing]
move_times = 0.5
stumble = "1d2"
leaping = 30

[jumps.running]
move_times = 2
stumble = "1d6"
leaping = 30
advances = true
',1);
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "axes_accessattempt_user_agent_ad89678b" ON "axes_accessattempt" ("user_agent");
CREATE INDEX "axes_accessattempt_ip_address_10922d9c" ON "axes_accessattempt" ("ip_address");
CREATE INDEX "axes_accessattempt_username_3f2d4ca0" ON "axes_accessattempt" ("username");
CREATE UNIQUE INDEX "axes_accessattempt_username_ip_address_user_agent_8ea22282_uniq" ON "axes_accessattempt" ("username", "ip_address", "user_agent");
CREATE INDEX "axes_accessfailurelog_user_agent_ea145dda" ON "axes_accessfailurelog" ("user_agent");
CREATE INDEX "axes_accessfailurelog_ip_address_2e9f5a7f" ON "axes_accessfailurelog" ("ip_address");
CREATE INDEX "axes_accessfailurelog_username_a8b7e8a4" ON "axes_accessfailurelog" ("username");
CREATE INDEX "axes_accesslog_user_agent_0e659004" ON "axes_accesslog" ("user_agent");
CREATE INDEX "axes_accesslog_ip_address_86b417e5" ON "axes_accesslog" ("ip_address");
CREATE INDEX "axes_accesslog_username_df93064b" ON "axes_accesslog" ("username");
CREATE UNIQUE INDEX "username_in_any_case" ON "campaign_user" ((LOWER("username")));
CREATE INDEX "campaign_apitoken_user_id_202f8fd1" ON "campaign_apitoken" ("user_id");
CREATE INDEX "campaign_invite_campaign_id_856e340a" ON "campaign_invite" ("campaign_id");
CREATE INDEX "campaign_seal_campaign_id_8c0a56d2" ON "campaign_seal" ("campaign_id");
CREATE INDEX "campaign_item_character_id_4a0093a9" ON "campaign_item" ("character_id");
CREATE INDEX "campaign_item_parent_id_f1050908" ON "campaign_item" ("parent_id");
CREATE INDEX "campaign_member_campaign_id_485b95c1" ON "campaign_member" ("campaign_id");
CREATE INDEX "campaign_member_user_id_579b4900" ON "campaign_member" ("user_id");
CREATE INDEX "campaign_entry_gap_seal_id_8afc0861" ON "campaign_entry" ("gap_seal_id");
CREATE INDEX "campaign_entry_seal_id_badc690c" ON "campaign_entry" ("seal_id");
CREATE INDEX "entry_by_at" ON "campaign_entry" ("campaign_id", "at", "seq");
CREATE INDEX "entry_by_topic" ON "campaign_entry" ("campaign_id", "topic", "seq");
CREATE INDEX "entry_by_person" ON "campaign_entry" ("campaign_id", "person", "seq");
CREATE INDEX "entry_by_character" ON "campaign_entry" ("campaign_id", "character", "seq");
CREATE INDEX "entry_by_obstacle" ON "campaign_entry" ("campaign_id", "obstacle", "seq");
CREATE INDEX "entry_by_jump" ON "campaign_entry" ("campaign_id", "jump", "seq");
CREATE INDEX "entry_by_outcome" ON "campaign_entry" ("campaign_id", "outcome", "seq");
CREATE INDEX "entry_by_label" ON "campaign_entry" ("campaign_id", "label", "seq");
CREATE INDEX "campaign_character_campaign_id_ea146b94" ON "campaign_character" ("campaign_id");
CREATE INDEX "campaign_character_owner_id_b603a150" ON "campaign_character" ("owner_id");
CREATE INDEX "campaign_character_seal_id_1d3a97f3" ON "campaign_character" ("seal_id");
CREATE UNIQUE INDEX "one_webhook" ON "jumps_channel" ("campaign_id") WHERE "member_id" IS NULL;
CREATE INDEX "jumps_channel_campaign_id_f5cb5ae7" ON "jumps_channel" ("campaign_id");
CREATE INDEX "jumps_obstacle_approved_by_id_4bb71df2" ON "jumps_obstacle" ("approved_by_id");
CREATE INDEX "jumps_obstacle_campaign_id_3fc7b825" ON "jumps_obstacle" ("campaign_id");
CREATE INDEX "jumps_obstacle_gap_seal_id_0db58f6c" ON "jumps_obstacle" ("gap_seal_id");
CREATE INDEX "jumps_jump_campaign_id_a160f5c3" ON "jumps_jump" ("campaign_id");
CREATE INDEX "jumps_jump_character_id_ac7e342c" ON "jumps_jump" ("character_id");
CREATE INDEX "jumps_jump_entry_id_04a43ece" ON "jumps_jump" ("entry_id");
CREATE INDEX "jumps_jump_requester_id_0f976f9b" ON "jumps_jump" ("requester_id");
CREATE INDEX "jumps_jump_seal_id_d2905047" ON "jumps_jump" ("seal_id");
CREATE INDEX "jumps_jump_obstacle_id_5c4f0117" ON "jumps_jump" ("obstacle_id");
CREATE INDEX "jump_by_status" ON "jumps_jump" ("campaign_id", "status", "id");
CREATE INDEX "jump_by_character_status" ON "jumps_jump" ("character_id", "status");
CREATE UNIQUE INDEX "one_request" ON "jumps_jump" ("character_id") WHERE ("seal_id" IS NULL AND "status" = 'pending');
CREATE UNIQUE INDEX "one_secret_request" ON "jumps_jump" ("character_id") WHERE ("seal_id" IS NOT NULL AND "status" = 'pending');
CREATE UNIQUE INDEX "one_jump_for_each_key" ON "jumps_jump" ("requester_id", "idempotency_key") WHERE NOT ("idempotency_key" = '');
CREATE INDEX "jumps_call_by_id_27daba60" ON "jumps_call" ("by_id");
CREATE INDEX "jumps_call_character_id_75756b86" ON "jumps_call" ("character_id");
CREATE INDEX "jumps_call_obstacle_id_eb7d1a22" ON "jumps_call" ("obstacle_id");
CREATE INDEX "jumps_ruleversion_campaign_id_715be590" ON "jumps_ruleversion" ("campaign_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
CREATE TRIGGER entry_no_update BEFORE UPDATE ON campaign_entry BEGIN SELECT RAISE(ABORT, 'The history is append-only'); END;
CREATE TRIGGER entry_no_delete BEFORE DELETE ON campaign_entry WHEN EXISTS (SELECT 1 FROM campaign_campaign WHERE id = OLD.campaign_id) BEGIN SELECT RAISE(ABORT, 'The history is append-only'); END;
CREATE TRIGGER entry_no_replace BEFORE INSERT ON campaign_entry WHEN EXISTS (
        SELECT 1 FROM campaign_entry
        WHERE id = NEW.id OR (campaign_id = NEW.campaign_id AND seq = NEW.seq)) BEGIN SELECT RAISE(ABORT, 'The history is append-only'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',27);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',22);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',88);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('axes_accessattempt',0);
INSERT INTO "sqlite_sequence" VALUES('axes_accesslog',0);
INSERT INTO "sqlite_sequence" VALUES('campaign_member',3);
INSERT INTO "sqlite_sequence" VALUES('campaign_entry',31);
INSERT INTO "sqlite_sequence" VALUES('campaign_character',3);
INSERT INTO "sqlite_sequence" VALUES('jumps_obstacle',2);
INSERT INTO "sqlite_sequence" VALUES('jumps_jump',6);
INSERT INTO "sqlite_sequence" VALUES('jumps_call',1);
INSERT INTO "sqlite_sequence" VALUES('jumps_ruleversion',2);
INSERT INTO "sqlite_sequence" VALUES('campaign_user',5);
INSERT INTO "sqlite_sequence" VALUES('campaign_campaign',1);
INSERT INTO "sqlite_sequence" VALUES('campaign_invite',2);
INSERT INTO "sqlite_sequence" VALUES('campaign_item',4);
INSERT INTO "sqlite_sequence" VALUES('campaign_apitoken',1);
INSERT INTO "sqlite_sequence" VALUES('campaign_seal',3);
COMMIT;
