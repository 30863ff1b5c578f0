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
INSERT INTO "auth_permission" VALUES(37,10,'add_setup','Can add setup');
INSERT INTO "auth_permission" VALUES(38,10,'change_setup','Can change setup');
INSERT INTO "auth_permission" VALUES(39,10,'delete_setup','Can delete setup');
INSERT INTO "auth_permission" VALUES(40,10,'view_setup','Can view setup');
INSERT INTO "auth_permission" VALUES(41,11,'add_submission','Can add submission');
INSERT INTO "auth_permission" VALUES(42,11,'change_submission','Can change submission');
INSERT INTO "auth_permission" VALUES(43,11,'delete_submission','Can delete submission');
INSERT INTO "auth_permission" VALUES(44,11,'view_submission','Can view submission');
INSERT INTO "auth_permission" VALUES(45,12,'add_removal','Can add removal');
INSERT INTO "auth_permission" VALUES(46,12,'change_removal','Can change removal');
INSERT INTO "auth_permission" VALUES(47,12,'delete_removal','Can delete removal');
INSERT INTO "auth_permission" VALUES(48,12,'view_removal','Can view removal');
INSERT INTO "auth_permission" VALUES(49,13,'add_ownitem','Can add own item');
INSERT INTO "auth_permission" VALUES(50,13,'change_ownitem','Can change own item');
INSERT INTO "auth_permission" VALUES(51,13,'delete_ownitem','Can delete own item');
INSERT INTO "auth_permission" VALUES(52,13,'view_ownitem','Can view own item');
INSERT INTO "auth_permission" VALUES(53,14,'add_lastimport','Can add last import');
INSERT INTO "auth_permission" VALUES(54,14,'change_lastimport','Can change last import');
INSERT INTO "auth_permission" VALUES(55,14,'delete_lastimport','Can delete last import');
INSERT INTO "auth_permission" VALUES(56,14,'view_lastimport','Can view last import');
INSERT INTO "auth_permission" VALUES(57,15,'add_work','Can add work');
INSERT INTO "auth_permission" VALUES(58,15,'change_work','Can change work');
INSERT INTO "auth_permission" VALUES(59,15,'delete_work','Can delete work');
INSERT INTO "auth_permission" VALUES(60,15,'view_work','Can view work');
INSERT INTO "auth_permission" VALUES(61,16,'add_obstacle','Can add obstacle');
INSERT INTO "auth_permission" VALUES(62,16,'change_obstacle','Can change obstacle');
INSERT INTO "auth_permission" VALUES(63,16,'delete_obstacle','Can delete obstacle');
INSERT INTO "auth_permission" VALUES(64,16,'view_obstacle','Can view obstacle');
INSERT INTO "auth_permission" VALUES(65,17,'add_jump','Can add jump');
INSERT INTO "auth_permission" VALUES(66,17,'change_jump','Can change jump');
INSERT INTO "auth_permission" VALUES(67,17,'delete_jump','Can delete jump');
INSERT INTO "auth_permission" VALUES(68,17,'view_jump','Can view jump');
INSERT INTO "auth_permission" VALUES(69,18,'add_call','Can add call');
INSERT INTO "auth_permission" VALUES(70,18,'change_call','Can change call');
INSERT INTO "auth_permission" VALUES(71,18,'delete_call','Can delete call');
INSERT INTO "auth_permission" VALUES(72,18,'view_call','Can view call');
INSERT INTO "auth_permission" VALUES(73,19,'add_ruleversion','Can add rule version');
INSERT INTO "auth_permission" VALUES(74,19,'change_ruleversion','Can change rule version');
INSERT INTO "auth_permission" VALUES(75,19,'delete_ruleversion','Can delete rule version');
INSERT INTO "auth_permission" VALUES(76,19,'view_ruleversion','Can view rule version');
INSERT INTO "auth_permission" VALUES(77,20,'add_channel','Can add channel');
INSERT INTO "auth_permission" VALUES(78,20,'change_channel','Can change channel');
INSERT INTO "auth_permission" VALUES(79,20,'delete_channel','Can delete channel');
INSERT INTO "auth_permission" VALUES(80,20,'view_channel','Can view channel');
INSERT INTO "auth_permission" VALUES(81,21,'add_rollcall','Can add roll call');
INSERT INTO "auth_permission" VALUES(82,21,'change_rollcall','Can change roll call');
INSERT INTO "auth_permission" VALUES(83,21,'delete_rollcall','Can delete roll call');
INSERT INTO "auth_permission" VALUES(84,21,'view_rollcall','Can view roll call');
INSERT INTO "auth_permission" VALUES(85,22,'add_instantroll','Can add roll');
INSERT INTO "auth_permission" VALUES(86,22,'change_instantroll','Can change roll');
INSERT INTO "auth_permission" VALUES(87,22,'delete_instantroll','Can delete roll');
INSERT INTO "auth_permission" VALUES(88,22,'view_instantroll','Can view roll');
INSERT INTO "auth_permission" VALUES(89,23,'add_awaited','Can add awaited');
INSERT INTO "auth_permission" VALUES(90,23,'change_awaited','Can change awaited');
INSERT INTO "auth_permission" VALUES(91,23,'delete_awaited','Can delete awaited');
INSERT INTO "auth_permission" VALUES(92,23,'view_awaited','Can view awaited');
INSERT INTO "auth_permission" VALUES(93,24,'add_move','Can add move');
INSERT INTO "auth_permission" VALUES(94,24,'change_move','Can change move');
INSERT INTO "auth_permission" VALUES(95,24,'delete_move','Can delete move');
INSERT INTO "auth_permission" VALUES(96,24,'view_move','Can view move');
INSERT INTO "auth_permission" VALUES(97,25,'add_publiclink','Can add public link');
INSERT INTO "auth_permission" VALUES(98,25,'change_publiclink','Can change public link');
INSERT INTO "auth_permission" VALUES(99,25,'delete_publiclink','Can delete public link');
INSERT INTO "auth_permission" VALUES(100,25,'view_publiclink','Can view public link');
INSERT INTO "auth_permission" VALUES(101,26,'add_accessattempt','Can add access attempt');
INSERT INTO "auth_permission" VALUES(102,26,'change_accessattempt','Can change access attempt');
INSERT INTO "auth_permission" VALUES(103,26,'delete_accessattempt','Can delete access attempt');
INSERT INTO "auth_permission" VALUES(104,26,'view_accessattempt','Can view access attempt');
INSERT INTO "auth_permission" VALUES(105,27,'add_accesslog','Can add access log');
INSERT INTO "auth_permission" VALUES(106,27,'change_accesslog','Can change access log');
INSERT INTO "auth_permission" VALUES(107,27,'delete_accesslog','Can delete access log');
INSERT INTO "auth_permission" VALUES(108,27,'view_accesslog','Can view access log');
INSERT INTO "auth_permission" VALUES(109,28,'add_accessfailurelog','Can add access failure');
INSERT INTO "auth_permission" VALUES(110,28,'change_accessfailurelog','Can change access failure');
INSERT INTO "auth_permission" VALUES(111,28,'delete_accessfailurelog','Can delete access failure');
INSERT INTO "auth_permission" VALUES(112,28,'view_accessfailurelog','Can view access failure');
INSERT INTO "auth_permission" VALUES(113,29,'add_accessattemptexpiration','Can add access attempt expiration');
INSERT INTO "auth_permission" VALUES(114,29,'change_accessattemptexpiration','Can change access attempt expiration');
INSERT INTO "auth_permission" VALUES(115,29,'delete_accessattemptexpiration','Can delete access attempt expiration');
INSERT INTO "auth_permission" VALUES(116,29,'view_accessattemptexpiration','Can view access attempt expiration');
INSERT INTO "auth_permission" VALUES(117,30,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(118,30,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(119,30,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(120,30,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(121,31,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(122,31,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(123,31,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(124,31,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(125,32,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(126,32,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(127,32,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(128,32,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(129,33,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(130,33,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(131,33,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(132,33,'view_session','Can view session');
CREATE TABLE "axes_accessattempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "get_data" text NOT NULL, "post_data" text NOT NULL, "failures_since_start" integer unsigned NOT NULL CHECK ("failures_since_start" >= 0));
CREATE TABLE "axes_accessattemptexpiration" ("access_attempt_id" integer NOT NULL PRIMARY KEY REFERENCES "axes_accessattempt" ("id") DEFERRABLE INITIALLY DEFERRED, "expires_at" datetime NOT NULL);
CREATE TABLE "axes_accessfailurelog" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "locked_out" bool NOT NULL);
CREATE TABLE "axes_accesslog" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "logout_time" datetime NULL, "session_hash" varchar(64) NOT NULL);
CREATE TABLE "campaign_apitoken" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "made_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "campaign_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "campaign_campaign" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "encumbrance" varchar(4) NOT NULL, "flat_gear" bool NOT NULL, "typed_dice" bool NOT NULL, "label" varchar(100) NOT NULL, "revision" bigint unsigned NOT NULL CHECK ("revision" >= 0), "head" varchar(64) NOT NULL, "changed_at" datetime NOT NULL, "imported_through" bigint unsigned NOT NULL CHECK ("imported_through" >= 0), "unrecorded_changes" bigint unsigned DEFAULT 0 NOT NULL CHECK ("unrecorded_changes" >= 0), "checked_from" bigint unsigned DEFAULT 0 NOT NULL CHECK ("checked_from" >= 0), "rolls_sent" varchar(6) NOT NULL, "score_dice" varchar(6) NOT NULL, "manual_damage" bool NOT NULL, "allows_links" bool NOT NULL, "remind_after" integer unsigned NOT NULL CHECK ("remind_after" >= 0), "clear_after" datetime NULL);
INSERT INTO "campaign_campaign" VALUES(1,'The Deep','sw',0,0,'',26,'5aa8f6516874a378e80a3bdee0b2401375c7d0e28d327115be2ef20ebbef8f5e','2026-12-31 15:57:15.412301',0,0,1,'called','3d6',0,1,0,NULL);
CREATE TABLE "campaign_character" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "role" varchar(10) NOT NULL, "status" varchar(8) NOT NULL, "name" varchar(100) NOT NULL, "ancestry" varchar(100) NOT NULL, "character_class" varchar(100) NOT NULL, "level" smallint unsigned NOT NULL CHECK ("level" >= 0), "strength" smallint unsigned NULL CHECK ("strength" >= 0), "exceptional" smallint unsigned NULL CHECK ("exceptional" >= 0), "dexterity" smallint unsigned NULL CHECK ("dexterity" >= 0), "agility" varchar(6) NOT NULL, "size" varchar(6) NOT NULL, "move" bigint NOT NULL, "saving_throw" smallint unsigned NULL CHECK ("saving_throw" >= 0), "proficient" bool NOT NULL, "standing_dice" varchar(20) NOT NULL, "running_dice" varchar(20) NOT NULL, "high_dice" varchar(20) NOT NULL, "ignores_load" bool NOT NULL, "notes" text NOT NULL, "burden" text NOT NULL CHECK ((JSON_VALID("burden") OR "burden" IS NULL)), "revision" integer unsigned NOT NULL CHECK ("revision" >= 0), "dice_secret" varchar(64) NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "owner_id" bigint NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, "charisma" smallint unsigned NULL CHECK ("charisma" >= 0), "constitution" smallint unsigned NULL CHECK ("constitution" >= 0), "intelligence" smallint unsigned NULL CHECK ("intelligence" >= 0), "named_rolls" text NOT NULL CHECK ((JSON_VALID("named_rolls") OR "named_rolls" IS NULL)), "wisdom" smallint unsigned NULL CHECK ("wisdom" >= 0), "ac" smallint NULL, "alignment" varchar(100) NOT NULL, "body_weight" bigint NULL, "carries" bigint NULL, "hp" smallint NULL, "max_hp" smallint unsigned NULL CHECK ("max_hp" >= 0), "private_notes" text NOT NULL, "shared" bool NOT NULL, "xp" integer unsigned NULL CHECK ("xp" >= 0), CONSTRAINT "character_ref" UNIQUE ("campaign_id", "ref"), CONSTRAINT "percentile_needs_18" CHECK (("exceptional" IS NULL OR ("strength" = 18 AND "strength" IS NOT NULL))));
INSERT INTO "campaign_character" VALUES(1,'a3ee21511a41','adventurer','active','Ann','human','fighter',1,12,NULL,10,'','medium',120000,NULL,0,'','','',0,'','{"gear": null, "other": "0", "armor": null, "bonuses": [], "leaping": false}',1,'3e5cb66258c8a2f294864523aed072722fe824e7d12f5a99bd301b384c329c59',1,2,NULL,NULL,NULL,NULL,'[]',NULL,NULL,'',NULL,NULL,NULL,NULL,'',0,NULL);
INSERT INTO "campaign_character" VALUES(2,'df8217ca521e','adventurer','active','Tam','human','fighter',1,14,NULL,10,'','medium',120000,NULL,0,'','','',0,'','{"gear": null, "other": "60", "armor": "mail", "bonuses": [], "leaping": false}',5,'a6d57b7441cbe0f4968178d3a1fd0b0b45258f81b81b12e69b4a1dde0d632b9d',1,2,NULL,NULL,NULL,NULL,'[]',NULL,NULL,'',NULL,NULL,NULL,NULL,'',0,NULL);
INSERT INTO "campaign_character" VALUES(4,'b1c4d108f369','adventurer','active','Bo','human','fighter',1,12,NULL,10,'','medium',120000,NULL,0,'','','',0,'','{"gear": "22", "other": "0", "armor": null, "bonuses": [["Boots", "2"], ["Ring", "1"]], "leaping": false}',4,'3694385f449c54358bdb7d5e68fee09ef1b758f8281bc63c42c0c91b261536d7',1,2,NULL,NULL,NULL,NULL,'[]',NULL,NULL,'',NULL,NULL,NULL,NULL,'',0,NULL);
CREATE TABLE "campaign_entry" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "seq" bigint unsigned NOT NULL CHECK ("seq" >= 0), "prev" varchar(64) NOT NULL, "hash" varchar(64) NOT NULL, "body" text NOT NULL, "parts" text NOT NULL, "at" datetime NOT NULL, "kind" varchar(32) NOT NULL, "topic" varchar(16) NOT NULL, "person" varchar(12) NOT NULL, "character" varchar(12) NOT NULL, "obstacle" varchar(12) NOT NULL, "jump" varchar(12) NOT NULL, "outcome" varchar(8) NOT NULL, "label" varchar(100) NOT NULL, "words" text NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "gap_seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, "seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_chain" UNIQUE ("campaign_id", "seq"));
INSERT INTO "campaign_entry" VALUES(1,1,'0000000000000000000000000000000000000000000000000000000000000000','baee062defc43f40d7860624d176eccfd7770d8de5b63155db3402d0065c87af','{"at":"2026-12-31T15:57:13.315702+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"commits":{"e592be70fc7a":"f7f92c8d9a717831e3acdcf7bd55ffd89bb6cc047fadc3a4bce1beac813ecb83"},"kind":"campaign.started","label":"","name":"The Deep","settings":{"encumbrance":"sw","flat_gear":false,"score_dice":"3d6","typed_dice":false}}','{}','2026-12-31 15:57:13.315702','campaign.started','rules','e592be70fc7a','','','','','','campaign.started
gwen started the deep.
the deep
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(2,2,'baee062defc43f40d7860624d176eccfd7770d8de5b63155db3402d0065c87af','c57d7ac73f978d5abb7ce0a5864e663ebf81a21039a6fc144d820ea82bd620e8','{"at":"2026-12-31T15:57:13.325672+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"changes":[],"kind":"rules.saved","label":"","rule":{"name":"Strength","number":1},"toml":"format = 1\nname = \"Strength\"\nsummary = \"Strength sets the dice. Ancestry, Dexterity, armor and load adjust them, and a near miss may catch the ledge.\"\ncredit = \"A Swords & Wizardry house rule from the Old School Reactionary blog.\"\nsource = \"http://oldschoolreactionary.blogspot.com/2017/02/swords-wizardry-house-rules-jumping.html\"\nrulings = [\n    \"Gnomes jump as dwarves do, as in the Dungeoneer''s Survival Guide.\",\n    \"The source asks for size modifiers but gives no figures; these are ours.\",\n    \"The source prints the third load band as 101–50. The game''s movement table shows that it means 101–150.\",\n    \"Past the last load band there is no jump.\",\n    \"The ledge margin comes from the source''s example of barely missing.\",\n]\nrows = [\n    { from = 3, to = 4, standing = \"1d4+2\", running = \"2d4+5\" },\n    { from = 5, to = 6, standing = \"1d4+3\", running = \"2d4+6\" },\n    { from = 7, to = 15, standing = \"1d4+4\", running = \"2d4+7\" },\n    { from = 16, to = 16, standing = \"1d4+5\", running = \"2d4+8\" },\n    { from = 17, to = 17, standing = \"1d4+6\", running = \"2d4+9\" },\n    { from = 18, to = 18, standing = \"1d4+7\", running = \"2d4+10\" },\n]\nmodifiers = [\n    { from = 1, to = 8, score = \"dexterity\", feet = -1 },\n    { from = 13, to = 25, score = \"dexterity\", feet = 1 },\n]\nancestries = [\n    { name = \"human\" },\n    { name = \"elf\" },\n    { name = \"half-elf\" },\n    { name = \"half-orc\" },\n    { name = \"halfling\", feet = -1 },\n    { name = \"dwarf\", feet = -2 },\n    { name = \"gnome\", feet = -2 },\n]\nload = [\n    { up_to = 75 },\n    { up_to = 100, feet = -1 },\n    { up_to = 150, feet = -2 },\n    { up_to = 300, feet = -4 },\n]\n\n[options]\nledge_margin = 1\n\n[jumps.standing]\nleaping = 30\nadvances = true\n\n[jumps.running]\nleaping = 30\nadvances = true\n\n[sizes.tiny]\nfeet = -2\n\n[sizes.small]\nfeet = -1\n\n[sizes.large]\nfeet = 3\ndie = 6\n\n[sizes.huge]\nfeet = 6\ndie = 8\n\n[armor]\nmail = -2\nplate = -3\n\n[agility]\nnimble = 1\nclumsy = -1\n"}','{}','2026-12-31 15:57:13.325672','rules.saved','rules','e592be70fc7a','','','','','','rules.saved
gwen saved the rule strength, version 1.
strength
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(3,3,'c57d7ac73f978d5abb7ce0a5864e663ebf81a21039a6fc144d820ea82bd620e8','df4a9a82f57c3aeda235dd7596420dbc0afe65add5a785a443dbaf5d77357302','{"at":"2026-12-31T15:57:13.334075+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"days":1,"kind":"invite.made","label":"","member":null}','{}','2026-12-31 15:57:13.334075','invite.made','people','e592be70fc7a','','','','','','invite.made
gwen made an invite.
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(4,4,'df4a9a82f57c3aeda235dd7596420dbc0afe65add5a785a443dbaf5d77357302','8837de629a86e87ad2c4219f7d7d10ce6d865c16546ad2f83984949975be1a60','{"at":"2026-12-31T15:57:13.599279+00:00","by":{"name":"pat","ref":"da527a9d01de"},"commits":{"da527a9d01de":"5b3faaef1be5d3b0f85d628cb24467f83c0b02ea596a7535bbdb7428b3cf34c0"},"kind":"member.joined","label":"","member":null}','{}','2026-12-31 15:57:13.599279','member.joined','people','da527a9d01de','','','','','','member.joined
pat joined.
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(5,5,'8837de629a86e87ad2c4219f7d7d10ce6d865c16546ad2f83984949975be1a60','b80da09f25002aedcb5ca7d69322bad096b9911ba54d77cd0ab2e37df26adb50','{"at":"2026-12-31T15:57:13.894085+00:00","by":{"name":"olly","ref":"3cae62d5b008"},"commits":{"3cae62d5b008":"108d09c7a72255cf4b6d76dd404b4dea461da9ba81a55f4d1d1718a48a3d2a0f"},"kind":"member.joined","label":"","member":null}','{}','2026-12-31 15:57:13.894085','member.joined','people','3cae62d5b008','','','','','','member.joined
olly joined.
olly
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(6,6,'b80da09f25002aedcb5ca7d69322bad096b9911ba54d77cd0ab2e37df26adb50','ab562628c26e13524f2acb651fac64689acf58075425b0312d78ca6e7ab5abfe','{"at":"2026-12-31T15:57:13.901903+00:00","by":{"name":"pat","ref":"da527a9d01de"},"character":{"name":"Ann","ref":"a3ee21511a41"},"commits":{"a3ee21511a41":"c37cd6e6235010dfe31d9323bb05e1fb931b86dd34746a30ea06dc3f2c1c65f6"},"kind":"sheet.created","label":"","owner":{"name":"pat","ref":"da527a9d01de"},"refs":[],"sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Ann","strength":12},"standing":{"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:13.901903','sheet.created','sheet','da527a9d01de','a3ee21511a41','','','','','sheet.created
pat added ann.
ann
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(7,7,'ab562628c26e13524f2acb651fac64689acf58075425b0312d78ca6e7ab5abfe','c4ca96be19bfc9ea8c700f7bbc3995608bf9e161ffa86aafa1cdcdc4d45d6695','{"at":"2026-12-31T15:57:14.157038+00:00","by":{"name":"pat","ref":"da527a9d01de"},"character":{"name":"Tam","ref":"df8217ca521e"},"commits":{"df8217ca521e":"018172d60a7e9a670d5ff471dfd237f7fb75c1ceb42089fb1624ec2770aaebc7"},"kind":"sheet.created","label":"","owner":{"name":"pat","ref":"da527a9d01de"},"refs":[],"sheet":{"ancestry":"human","class":"fighter","dexterity":10,"name":"Tam","strength":12},"standing":{"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:14.157038','sheet.created','sheet','da527a9d01de','df8217ca521e','','','','','sheet.created
pat added tam.
tam
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(8,8,'c4ca96be19bfc9ea8c700f7bbc3995608bf9e161ffa86aafa1cdcdc4d45d6695','b5f20ab7e6dcba7dfdc98fbf6dbfb0e717e819fe039104c4cc8c153294154e66','{"action":"added","at":"2026-12-31T15:57:14.169471+00:00","by":{"name":"pat","ref":"da527a9d01de"},"changes":[{"field":"load","from":"0","to":"20"}],"character":{"name":"Tam","ref":"df8217ca521e"},"item":"Tent","kind":"sheet.changed","label":"","quantity":1,"tables":2,"touched":[],"update":{"fields":{},"items":[{"inside":null,"item":{"name":"Tent","weight":"20"},"place":0,"ref":"528701924b40"}],"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:14.169471','sheet.changed','sheet','da527a9d01de','df8217ca521e','','','','','sheet.changed
pat added tent to tam: load 0 → 20 lb.
tam
load
0
20
tent
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(9,9,'b5f20ab7e6dcba7dfdc98fbf6dbfb0e717e819fe039104c4cc8c153294154e66','4b076436d295ef20c4be8b790d5cb3be9d0a38e34f767db1568c6c158450edd2','{"action":"added","at":"2026-12-31T15:57:14.177813+00:00","by":{"name":"pat","ref":"da527a9d01de"},"changes":[{"field":"load","from":"20","to":"70"},{"field":"armor worn","from":"none","to":"mail"}],"character":{"name":"Tam","ref":"df8217ca521e"},"item":"chain mail","kind":"sheet.changed","label":"","quantity":1,"tables":2,"touched":[],"update":{"fields":{},"items":[{"inside":null,"item":{"armor":"mail","kind":"armor","name":"chain mail","weight":"50","worn":true},"place":1,"ref":"b0e1df4bcee5"}],"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:14.177813','sheet.changed','sheet','da527a9d01de','df8217ca521e','','','','','sheet.changed
pat added chain mail to tam: load 20 → 70 lb, armor worn none → mail.
tam
load
20
70
armor worn
none
mail
chain mail
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(10,10,'4b076436d295ef20c4be8b790d5cb3be9d0a38e34f767db1568c6c158450edd2','6c205b22254cc29231038258368709208f60f91d95a68eeebedff6acf7b3db97','{"action":"changed","at":"2026-12-31T15:57:14.186125+00:00","by":{"name":"pat","ref":"da527a9d01de"},"changes":[{"field":"item dropped","from":"no","to":"yes"},{"field":"load","from":"70","to":"50"}],"character":{"name":"Tam","ref":"df8217ca521e"},"item":"Tent","kind":"sheet.changed","label":"","quantity":1,"tables":2,"touched":["528701924b40"],"update":{"fields":{},"items":[{"inside":null,"item":{"dropped":true,"name":"Tent","weight":"20"},"place":0,"ref":"528701924b40"}],"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:14.186125','sheet.changed','sheet','da527a9d01de','df8217ca521e','','','','','sheet.changed
pat changed tam''s tent: dropped, load 70 → 50 lb.
tam
item dropped
no
yes
load
70
50
tent
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(11,11,'6c205b22254cc29231038258368709208f60f91d95a68eeebedff6acf7b3db97','dc8212242f22448194eebaabfba578ce7ffe091bd9ff6ca65dbd23eecc0222b5','{"action":"imported","at":"2026-12-31T15:57:15.104135+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"changes":[{"field":"strength","from":"12","to":"14"},{"field":"load","from":"50","to":"60"}],"character":{"name":"Tam","ref":"df8217ca521e"},"kind":"sheet.changed","label":"","tables":2,"touched":[],"update":{"fields":{"strength":14},"items":[{"inside":null,"item":{"kind":"bundle","name":"Everything else","weight":"10"},"place":1,"ref":"c13457b74abf"}],"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:15.104135','sheet.changed','sheet','e592be70fc7a','df8217ca521e','','','','','sheet.changed
gwen updated tam from a file: strength 12 → 14, load 50 → 60 lb.
tam
strength
12
14
load
50
60
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(12,12,'dc8212242f22448194eebaabfba578ce7ffe091bd9ff6ca65dbd23eecc0222b5','7ef019b7e80aad7fbbe0ad375a9e712547c81abfb5bda76ee99cbbb9f91ba5b6','{"asked_by":{"name":"pat","ref":"da527a9d01de"},"at":"2026-12-31T15:57:15.161993+00:00","by":{"name":"pat","ref":"da527a9d01de"},"character":{"name":"Tam","ref":"df8217ca521e"},"commitment":"018172d60a7e9a670d5ff471dfd237f7fb75c1ceb42089fb1624ec2770aaebc7","crossing":0,"drops":{},"faces":[],"gap":"10","guarantee":"unseeded","jump":"b64038f2b62a","kind":"jump.requested","label":"","leaving":[],"load":"60","note":"","obstacle":null,"odds":{"caught":"21/320","cleared":"5/8","fell":"99/320"},"plan":{"basis":"Strength 14","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[{"feet":"-2","reason":"Mail armor"}],"save":14,"stumble":null},"replaces":"","rule":{"name":"Strength","number":1},"seed":"","tables":2,"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}','{}','2026-12-31 15:57:15.161993','jump.requested','request','da527a9d01de','df8217ca521e','','b64038f2b62a','','','jump.requested
pat asked for tam''s running jump at 10 ft.
tam

pat
strength
mail armor',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(13,13,'7ef019b7e80aad7fbbe0ad375a9e712547c81abfb5bda76ee99cbbb9f91ba5b6','ae4ecb20fdcba99f06eb184fb43aa5957e6158da0a5a3a413b140c04a265f733','{"asked_by":{"name":"pat","ref":"da527a9d01de"},"at":"2026-12-31T15:57:15.182837+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Tam","ref":"df8217ca521e"},"commitment":"018172d60a7e9a670d5ff471dfd237f7fb75c1ceb42089fb1624ec2770aaebc7","commits":{"b64038f2b62a":"3e611b2387bf17269a8043ed27de439fc9a218f5d537f8738c3436cc24aa1c35","df8217ca521e":"fe020b4ca663f4b5e4bfeeaf362d5dc4ad34f4c2e32ea7d12381a147dd7df47c"},"confirmed_by":{"name":"gwen","ref":"e592be70fc7a"},"gap":"10","guarantee":"unseeded","in_advance":false,"jump":"b64038f2b62a","kind":"jump.rolled","label":"","leaving":[],"load":"60","note":"","obstacle":null,"odds":{"caught":"21/320","cleared":"5/8","fell":"99/320"},"outcome":"cleared","owner":{"name":"pat","ref":"da527a9d01de"},"plan":{"basis":"Strength 14","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[{"feet":"-2","reason":"Mail armor"}],"save":14,"stumble":null},"replaces":"","roll":{"damage":null,"dice":[{"face":2,"purpose":"distance","sides":4},{"face":3,"purpose":"distance","sides":4}],"distance":"10","heap":false,"outcome":"cleared"},"rule":{"name":"Strength","number":1},"secret":"1d91cbd8364544b6c26fd2a34201b0d3f4581f1a978153a205fafa59c3e8ba52","seed":"","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"items":[{"armor":"mail","kind":"armor","name":"chain mail","weight":"50","worn":true},{"kind":"bundle","name":"Everything else","weight":"10"},{"dropped":true,"name":"Tent","weight":"20"}],"name":"Tam","strength":14},"tables":2,"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":null}','{}','2026-12-31 15:57:15.182837','jump.rolled','roll','da527a9d01de','df8217ca521e','','b64038f2b62a','cleared','','jump.rolled
tam''s running jump at 10 ft: cleared exactly.
tam

pat
strength
mail armor
cleared
gwen',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(14,14,'ae4ecb20fdcba99f06eb184fb43aa5957e6158da0a5a3a413b140c04a265f733','efd0f12f1c785d0e7b548d77920c734ea912a76ae48470970df86671ea841bd9','{"at":"2026-12-31T15:57:15.195441+00:00","by":{"name":"pat","ref":"da527a9d01de"},"character":{"name":"Bo","ref":"b1c4d108f369"},"commits":{"b1c4d108f369":"9c4417ee394139871a1156e3f0b3570a1ef12b66022d54f79deff1cb1411c2fd"},"kind":"sheet.created","label":"","owner":{"name":"pat","ref":"da527a9d01de"},"refs":["dbb9518b5ce4","fe0ed24d06e2","f439d39b5958","003a02cb008e","9d4ba4f9223c","78e31f769e44","9d08c4a3c7fc"],"sheet":{"ancestry":"human","class":"fighter","dexterity":10,"items":[{"jump_bonus":"1","name":"Ring","weight":"1","worn":true},{"jump_bonus":"2","name":"Boots","quantity":2,"weight":"2","worn":true},{"container":true,"contents":[{"name":"Rope","weight":"7"},{"name":"Idol","weight":"9"}],"name":"Pack","weight":"2"},{"name":"Anvil","weight":"30"},{"name":"Ladder","weight":"20"}],"name":"Bo","strength":12},"standing":{"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:15.195441','sheet.created','sheet','da527a9d01de','b1c4d108f369','','','','','sheet.created
pat added bo.
bo
pat

ring
boots
pack
rope
idol
anvil
ladder',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(15,15,'efd0f12f1c785d0e7b548d77920c734ea912a76ae48470970df86671ea841bd9','376c0081b93e9c47dd04f05a3f8a373ab1f53bf75cebb6199c2d159cba9bf866','{"action":"imported","at":"2026-12-31T15:57:15.230863+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"changes":[],"character":{"name":"Bo","ref":"b1c4d108f369"},"kind":"sheet.changed","label":"","tables":2,"touched":[],"update":{"fields":{},"items":[],"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:15.230863','sheet.changed','sheet','e592be70fc7a','b1c4d108f369','','','','','sheet.changed
gwen updated bo from a file.
bo
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(16,16,'376c0081b93e9c47dd04f05a3f8a373ab1f53bf75cebb6199c2d159cba9bf866','22663708f643becb74f93af571ac2cb711b8d08b245d307810c74ddf0801ba5f','{"at":"2026-12-31T15:57:15.274278+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"changes":[],"gap":"3","kind":"obstacle.made","label":"","obstacle":{"name":"The chasm","ref":"7b31f351d9c9"},"state":{"approved_by":null,"closed":false,"description":"","footing":"0","footing_reason":"","is_height":false,"ledge":true,"run_up":null,"thin":true}}','{}','2026-12-31 15:57:15.274278','obstacle.made','obstacle','e592be70fc7a','','7b31f351d9c9','','','','obstacle.made
gwen described the chasm (3 ft).
the chasm
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(17,17,'22663708f643becb74f93af571ac2cb711b8d08b245d307810c74ddf0801ba5f','5d8fc2b10332143bb7ba75589362da113c9a238b8034f5868e9a027b2f5ec4d4','{"asked_by":{"name":"pat","ref":"da527a9d01de"},"at":"2026-12-31T15:57:15.293840+00:00","by":{"name":"pat","ref":"da527a9d01de"},"character":{"name":"Bo","ref":"b1c4d108f369"},"commitment":"9c4417ee394139871a1156e3f0b3570a1ef12b66022d54f79deff1cb1411c2fd","crossing":1,"drops":{"78e31f769e44":1,"9d08c4a3c7fc":1,"fe0ed24d06e2":1},"faces":[],"gap":"3","guarantee":"unseeded","jump":"4f7509c4b7b4","kind":"jump.requested","label":"","leaving":["Ladder","Anvil","1 × Boots"],"load":"21","note":"","obstacle":{"name":"The chasm","ref":"7b31f351d9c9"},"odds":{"caught":"0","cleared":"1","fell":"0"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[{"feet":"2","reason":"Boots"},{"feet":"1","reason":"Ring"}],"save":14,"stumble":null},"replaces":"","rule":{"name":"Strength","number":1},"seed":"","tables":2,"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}','{}','2026-12-31 15:57:15.293840','jump.requested','request','da527a9d01de','b1c4d108f369','7b31f351d9c9','4f7509c4b7b4','','','jump.requested
pat asked for bo''s running jump at the chasm (3 ft), leaving ladder and anvil and 1 × boots.
bo
the chasm

pat
strength
boots
ring',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(18,18,'5d8fc2b10332143bb7ba75589362da113c9a238b8034f5868e9a027b2f5ec4d4','ccc0147f2ce3bfbc767f344dce57edd40db50dd93f3d2d45a86b0cb6671a96d5','{"action":"left","at":"2026-12-31T15:57:15.319905+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"changes":[{"field":"load","from":"73","to":"21"}],"character":{"name":"Bo","ref":"b1c4d108f369"},"item":"Ladder, Anvil, 1 × Boots","kind":"sheet.changed","label":"","obstacle":{"name":"The chasm","ref":"7b31f351d9c9"},"quantity":1,"tables":2,"touched":["9d08c4a3c7fc","78e31f769e44","fe0ed24d06e2"],"update":{"fields":{},"items":[{"inside":null,"item":{"dropped":true,"name":"Ladder","weight":"20","whereabouts":"The chasm"},"place":0,"ref":"9d08c4a3c7fc"},{"inside":null,"item":{"dropped":true,"name":"Anvil","weight":"30","whereabouts":"The chasm"},"place":1,"ref":"78e31f769e44"},{"inside":null,"item":{"jump_bonus":"2","name":"Boots","weight":"2","worn":true},"place":3,"ref":"fe0ed24d06e2"},{"inside":null,"item":{"dropped":true,"jump_bonus":"2","name":"Boots","weight":"2","whereabouts":"The chasm","worn":true},"place":5,"ref":"d1508805ae38"}],"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:15.319905','sheet.changed','sheet','e592be70fc7a','b1c4d108f369','7b31f351d9c9','','','','sheet.changed
bo left behind ladder, anvil, 1 × boots for a jump that gwen rolled: load 73 → 21 lb.
bo
load
73
21
ladder, anvil, 1 × boots
the chasm
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(19,19,'ccc0147f2ce3bfbc767f344dce57edd40db50dd93f3d2d45a86b0cb6671a96d5','42b9612df1b9c4665076c5610ba3775c56c396b2928b23b29ff5ae0f8ba32e27','{"asked_by":{"name":"pat","ref":"da527a9d01de"},"at":"2026-12-31T15:57:15.326422+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Bo","ref":"b1c4d108f369"},"commitment":"9c4417ee394139871a1156e3f0b3570a1ef12b66022d54f79deff1cb1411c2fd","commits":{"4f7509c4b7b4":"d4c698b841b54e6125883051f40409fd8f4ae4648d8b3667271d2ab44aea2acb","b1c4d108f369":"bdf67291fe0eb667c96448422ed273053842299391c97804610608b8dd870098"},"confirmed_by":{"name":"gwen","ref":"e592be70fc7a"},"gap":"3","guarantee":"unseeded","in_advance":false,"jump":"4f7509c4b7b4","kind":"jump.rolled","label":"","leaving":["Ladder","Anvil","1 × Boots"],"load":"21","note":"","obstacle":{"name":"The chasm","ref":"7b31f351d9c9"},"odds":{"caught":"0","cleared":"1","fell":"0"},"outcome":"cleared","owner":{"name":"pat","ref":"da527a9d01de"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[{"feet":"2","reason":"Boots"},{"feet":"1","reason":"Ring"}],"save":14,"stumble":null},"replaces":"","roll":{"damage":null,"dice":[{"face":2,"purpose":"distance","sides":4},{"face":4,"purpose":"distance","sides":4}],"distance":"16","heap":false,"outcome":"cleared"},"rule":{"name":"Strength","number":1},"secret":"f9d61525b616bbf4e59bcc5e8a45e5a8984bd002a7c602f2d1e657334c0d2a34","seed":"","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"items":[{"dropped":true,"name":"Ladder","weight":"20","whereabouts":"The chasm"},{"dropped":true,"name":"Anvil","weight":"30","whereabouts":"The chasm"},{"container":true,"contents":[{"name":"Idol","weight":"9"},{"name":"Rope","weight":"7"}],"name":"Pack","weight":"2"},{"jump_bonus":"2","name":"Boots","weight":"2","worn":true},{"jump_bonus":"1","name":"Ring","weight":"1","worn":true},{"dropped":true,"jump_bonus":"2","name":"Boots","weight":"2","whereabouts":"The chasm","worn":true}],"name":"Bo","strength":12},"tables":2,"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":null}','{}','2026-12-31 15:57:15.326422','jump.rolled','roll','da527a9d01de','b1c4d108f369','7b31f351d9c9','4f7509c4b7b4','cleared','','jump.rolled
bo''s running jump at the chasm (3 ft): cleared by 13 ft.
bo
the chasm

pat
strength
boots
ring
cleared
gwen',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(20,20,'42b9612df1b9c4665076c5610ba3775c56c396b2928b23b29ff5ae0f8ba32e27','2b737c2269f3ab62536da425d29b7b5eab8ff834a81be9838b804a8b00a28d0f','{"action":"added","at":"2026-12-31T15:57:15.348704+00:00","by":{"name":"pat","ref":"da527a9d01de"},"changes":[{"field":"load","from":"21","to":"22"}],"character":{"name":"Bo","ref":"b1c4d108f369"},"item":"Candle","kind":"sheet.changed","label":"","quantity":1,"tables":2,"touched":[],"update":{"fields":{},"items":[{"inside":"f439d39b5958","item":{"name":"Candle","weight":"1"},"place":2,"ref":"459bdbd7b4a2"}],"owner":"da527a9d01de","role":"adventurer","status":"active"}}','{}','2026-12-31 15:57:15.348704','sheet.changed','sheet','da527a9d01de','b1c4d108f369','','','','','sheet.changed
pat added candle to bo: load 21 → 22 lb.
bo
load
21
22
candle
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(21,21,'2b737c2269f3ab62536da425d29b7b5eab8ff834a81be9838b804a8b00a28d0f','e3f30a3a42fe894df86599d0d6b7c9f753e8c8ee703753b7fd824f5a15cf149f','{"asked_by":{"name":"pat","ref":"da527a9d01de"},"at":"2026-12-31T15:57:15.358406+00:00","by":{"name":"pat","ref":"da527a9d01de"},"character":{"name":"Bo","ref":"b1c4d108f369"},"commitment":"bdf67291fe0eb667c96448422ed273053842299391c97804610608b8dd870098","crossing":0,"drops":{},"faces":[],"gap":"10","guarantee":"unseeded","jump":"1fe01eda0d59","kind":"jump.requested","label":"","leaving":[],"load":"22","note":"","obstacle":null,"odds":{"caught":"0","cleared":"1","fell":"0"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[{"feet":"2","reason":"Boots"},{"feet":"1","reason":"Ring"}],"save":14,"stumble":null},"replaces":"","rule":{"name":"Strength","number":1},"seed":"","tables":2,"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true}}','{}','2026-12-31 15:57:15.358406','jump.requested','request','da527a9d01de','b1c4d108f369','','1fe01eda0d59','','','jump.requested
pat asked for bo''s running jump at 10 ft.
bo

pat
strength
boots
ring',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(22,22,'e3f30a3a42fe894df86599d0d6b7c9f753e8c8ee703753b7fd824f5a15cf149f','47313351dedf80a989cfd89a688afd01e249f969547d8b0be8b543b4b08fa1b5','{"asked_by":{"name":"pat","ref":"da527a9d01de"},"at":"2026-12-31T15:57:15.371208+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"carrying":{"encumbrance":"sw","flat_gear":false},"character":{"name":"Bo","ref":"b1c4d108f369"},"commitment":"bdf67291fe0eb667c96448422ed273053842299391c97804610608b8dd870098","commits":{"1fe01eda0d59":"79b49947d36497412cde9b417b2c4c3822d5c361aad4df5cbf8737ea4bd9e94c","b1c4d108f369":"701b9d7701037188b1879c905c3f1f1376c8a965b5961309cd775619554ccec5"},"confirmed_by":{"name":"gwen","ref":"e592be70fc7a"},"gap":"10","guarantee":"unseeded","in_advance":false,"jump":"1fe01eda0d59","kind":"jump.rolled","label":"","leaving":[],"load":"22","note":"","obstacle":null,"odds":{"caught":"0","cleared":"1","fell":"0"},"outcome":"cleared","owner":{"name":"pat","ref":"da527a9d01de"},"plan":{"basis":"Strength 12","dice":"2d4+7","kind":"running","landing":null,"leaping":false,"ledge_margin":"1","minimum":"0","modifiers":[{"feet":"2","reason":"Boots"},{"feet":"1","reason":"Ring"}],"save":14,"stumble":null},"replaces":"","roll":{"damage":null,"dice":[{"face":4,"purpose":"distance","sides":4},{"face":3,"purpose":"distance","sides":4}],"distance":"17","heap":false,"outcome":"cleared"},"rule":{"name":"Strength","number":1},"secret":"2c32ec7ac5a0e02b1208649cca6e714985ced4ba25b431f03c365b59aec3a9a0","seed":"","sheet":{"ancestry":"human","class":"fighter","dexterity":10,"items":[{"dropped":true,"name":"Ladder","weight":"20","whereabouts":"The chasm"},{"dropped":true,"name":"Anvil","weight":"30","whereabouts":"The chasm"},{"container":true,"contents":[{"name":"Idol","weight":"9"},{"name":"Rope","weight":"7"},{"name":"Candle","weight":"1"}],"name":"Pack","weight":"2"},{"jump_bonus":"2","name":"Boots","weight":"2","worn":true},{"jump_bonus":"1","name":"Ring","weight":"1","worn":true},{"dropped":true,"jump_bonus":"2","name":"Boots","weight":"2","whereabouts":"The chasm","worn":true}],"name":"Bo","strength":12},"tables":2,"terms":{"kind":"running","ledge":true,"modifiers":[],"run_up":null,"thin":true},"typed_by":null}','{}','2026-12-31 15:57:15.371208','jump.rolled','roll','da527a9d01de','b1c4d108f369','','1fe01eda0d59','cleared','','jump.rolled
bo''s running jump at 10 ft: cleared by 7 ft.
bo

pat
strength
boots
ring
cleared
gwen',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(23,23,'47313351dedf80a989cfd89a688afd01e249f969547d8b0be8b543b4b08fa1b5','f11b3af63d7e673820625ec3096bb8a8d750cee7eac8e00ac063fe4f4e8f01a4','{"at":"2026-12-31T15:57:15.379176+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"changes":[{"field":"public links","from":"no","to":"yes"}],"kind":"campaign.changed","label":"","settings":{"encumbrance":"sw","flat_gear":false,"score_dice":"3d6","typed_dice":false}}','{}','2026-12-31 15:57:15.379176','campaign.changed','rules','e592be70fc7a','','','','','','campaign.changed
gwen changed the settings: public links allowed.
public links
no
yes
gwen
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(24,24,'f11b3af63d7e673820625ec3096bb8a8d750cee7eac8e00ac063fe4f4e8f01a4','452291e9594dd20bf228d9b66a423238dea80e16503531b187d02a544aefadcf','{"at":"2026-12-31T15:57:15.394745+00:00","by":{"name":"olly","ref":"3cae62d5b008"},"kind":"link.shared","label":"","roller":{"name":"Bo","ref":"b1c4d108f369"}}','{}','2026-12-31 15:57:15.394745','link.shared','people','3cae62d5b008','','','','','','link.shared
olly made a public link to a roll by bo.
bo
olly
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(25,25,'452291e9594dd20bf228d9b66a423238dea80e16503531b187d02a544aefadcf','e7af9d0e51be701309225f70c70283c16c05a776374ad94818229480946af89d','{"at":"2026-12-31T15:57:15.404426+00:00","by":{"name":"pat","ref":"da527a9d01de"},"kind":"link.shared","label":"","roller":{"name":"Bo","ref":"b1c4d108f369"}}','{}','2026-12-31 15:57:15.404426','link.shared','people','da527a9d01de','','','','','','link.shared
pat made a public link to a roll by bo.
bo
pat
',1,NULL,NULL);
INSERT INTO "campaign_entry" VALUES(26,26,'e7af9d0e51be701309225f70c70283c16c05a776374ad94818229480946af89d','5aa8f6516874a378e80a3bdee0b2401375c7d0e28d327115be2ef20ebbef8f5e','{"at":"2026-12-31T15:57:15.412301+00:00","by":{"name":"gwen","ref":"e592be70fc7a"},"kind":"member.removed","label":"","member":{"name":"olly","ref":"3cae62d5b008"}}','{}','2026-12-31 15:57:15.412301','member.removed','people','e592be70fc7a','','','','','','member.removed
gwen removed olly.
olly
gwen
',1,NULL,NULL);
CREATE TABLE "campaign_invite" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "code" varchar(32) NOT NULL UNIQUE, "made_at" datetime NOT NULL, "expires_at" datetime NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "seat_id" bigint NULL UNIQUE REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "campaign_invite" VALUES(1,'KomOLawFuEkQPkimV7DNxg','2026-12-31 15:57:13.334905','2027-01-01 15:57:13.334715',1,NULL);
CREATE TABLE "campaign_item" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "name" varchar(100) NOT NULL, "weight" bigint NOT NULL, "quantity" integer unsigned NOT NULL CHECK ("quantity" >= 0), "kind" varchar(8) NOT NULL, "armor" varchar(5) NOT NULL, "denomination" varchar(4) NOT NULL, "worn" bool NOT NULL, "dropped" bool NOT NULL, "stored" bool NOT NULL, "container" bool NOT NULL, "weightless_contents" bool NOT NULL, "jump_bonus" bigint NOT NULL, "leaping" bool NOT NULL, "whereabouts" varchar(100) NOT NULL, "left_at" varchar(12) NOT NULL, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "capacity" bigint NULL, "gp_each" bigint NULL, "left_place" varchar(6) NOT NULL, "parent_id" bigint NULL REFERENCES "campaign_item" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "weight_is_not_negative" CHECK ("weight" >= 0), CONSTRAINT "not_inside_itself" CHECK (NOT ("parent_id" = ("id") AND "parent_id" IS NOT NULL)));
INSERT INTO "campaign_item" VALUES(3,'b0e1df4bcee5','chain mail',500000,1,'armor','mail','',1,0,0,0,0,0,0,'','',2,NULL,NULL,'',NULL);
INSERT INTO "campaign_item" VALUES(4,'c13457b74abf','Everything else',100000,1,'bundle','','',0,0,0,0,0,0,0,'','',2,NULL,NULL,'',NULL);
INSERT INTO "campaign_item" VALUES(5,'528701924b40','Tent',200000,1,'gear','','',0,1,0,0,0,0,0,'','',2,NULL,NULL,'',NULL);
INSERT INTO "campaign_item" VALUES(13,'9d08c4a3c7fc','Ladder',200000,1,'gear','','',0,1,0,0,0,0,0,'The chasm','7b31f351d9c9',4,NULL,NULL,'near',NULL);
INSERT INTO "campaign_item" VALUES(14,'78e31f769e44','Anvil',300000,1,'gear','','',0,1,0,0,0,0,0,'The chasm','7b31f351d9c9',4,NULL,NULL,'near',NULL);
INSERT INTO "campaign_item" VALUES(15,'f439d39b5958','Pack',20000,1,'gear','','',0,0,0,1,0,0,0,'','',4,NULL,NULL,'',NULL);
INSERT INTO "campaign_item" VALUES(16,'fe0ed24d06e2','Boots',20000,1,'gear','','',1,0,0,0,0,20000,0,'','',4,NULL,NULL,'',NULL);
INSERT INTO "campaign_item" VALUES(17,'dbb9518b5ce4','Ring',10000,1,'gear','','',1,0,0,0,0,10000,0,'','',4,NULL,NULL,'',NULL);
INSERT INTO "campaign_item" VALUES(18,'9d4ba4f9223c','Idol',90000,1,'gear','','',0,0,0,0,0,0,0,'','',4,NULL,NULL,'',15);
INSERT INTO "campaign_item" VALUES(19,'003a02cb008e','Rope',70000,1,'gear','','',0,0,0,0,0,0,0,'','',4,NULL,NULL,'',15);
INSERT INTO "campaign_item" VALUES(20,'d1508805ae38','Boots',20000,1,'gear','','',1,1,0,0,0,20000,0,'The chasm','7b31f351d9c9',4,NULL,NULL,'near',NULL);
INSERT INTO "campaign_item" VALUES(21,'459bdbd7b4a2','Candle',10000,1,'gear','','',0,0,0,0,0,0,0,'','',4,NULL,NULL,'',15);
CREATE TABLE "campaign_lastimport" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "said" text NOT NULL CHECK ((JSON_VALID("said") OR "said" IS NULL)), "character_id" bigint NOT NULL UNIQUE REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "campaign_lastimport" VALUES(1,'{"sheet": {"name": "Tam", "strength": 14}, "given": ["exceptional", "load", "name", "strength"], "summary": [{"name": "Everything else", "weight": "60", "kind": "bundle"}]}',2);
CREATE TABLE "campaign_member" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "name" varchar(100) NOT NULL, "is_gm" bool NOT NULL, "left_at" datetime NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NULL REFERENCES "campaign_user" ("id") DEFERRABLE INITIALLY DEFERRED, "dice_secret" varchar(64) DEFAULT '' NOT NULL, "recent_dice" text NOT NULL CHECK ((JSON_VALID("recent_dice") OR "recent_dice" IS NULL)), "missed_after" bigint unsigned NOT NULL CHECK ("missed_after" >= 0), "missed_through" bigint unsigned NOT NULL CHECK ("missed_through" >= 0), "seen_at" datetime NOT NULL, "seen_through" bigint unsigned NOT NULL CHECK ("seen_through" >= 0), "was_shown_missed" bool NOT NULL, CONSTRAINT "one_seat_each" UNIQUE ("campaign_id", "user_id"), CONSTRAINT "member_ref" UNIQUE ("campaign_id", "ref"));
INSERT INTO "campaign_member" VALUES(1,'e592be70fc7a','gwen',1,NULL,1,1,'6752744d9bf6e13303af905102dc1d4257e4d7cb0bdbf32800df110a7bf354cf','[]',0,0,'2026-12-31 15:57:13.311126',0,1);
INSERT INTO "campaign_member" VALUES(2,'da527a9d01de','pat',0,NULL,1,2,'8cf7e93676856575a232149410fe5030af8dcbf825dd279faf0a44f364f092de','[]',0,0,'2026-12-31 15:57:13.597486',0,1);
INSERT INTO "campaign_member" VALUES(3,'3cae62d5b008','olly',0,'2026-12-31 15:57:15.410642',1,3,'df62cf1e724a9c2e25b095a6b5ac9f27fe2e1cb9800f4d1ddb3b9ee06b0a448d','[]',0,0,'2026-12-31 15:57:13.893221',0,1);
CREATE TABLE "campaign_ownitem" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(100) NOT NULL, "item" text NOT NULL CHECK ((JSON_VALID("item") OR "item" IS NULL)), "described_at" datetime NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "own_item_key" UNIQUE ("campaign_id", "key"));
INSERT INTO "campaign_ownitem" VALUES(1,'idol','{"name": "Idol", "weight": "9"}','2026-12-31 15:57:15.196879',1);
INSERT INTO "campaign_ownitem" VALUES(2,'anvil','{"name": "Anvil", "weight": "30"}','2026-12-31 15:57:15.196912',1);
CREATE TABLE "campaign_removal" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "summary" text NOT NULL, "items" text NOT NULL CHECK ((JSON_VALID("items") OR "items" IS NULL)), "at" datetime NOT NULL, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "campaign_seal" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "lifted" bool NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "campaign_setup" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL UNIQUE CHECK ("number" >= 0));
CREATE TABLE "campaign_submission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(64) NOT NULL, "sender" bigint unsigned NOT NULL CHECK ("sender" >= 0), "body" varchar(64) NOT NULL, "answer" text NULL CHECK ((JSON_VALID("answer") OR "answer" IS NULL)), "made_at" datetime NOT NULL, CONSTRAINT "acts_once" UNIQUE ("key", "sender"));
CREATE TABLE "campaign_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "username" varchar(40) NOT NULL UNIQUE, "email" varchar(254) NOT NULL, "wants_mail" bool NOT NULL, "time_zone" varchar(64) NOT NULL, "is_operator" bool NOT NULL, "name_key" varchar(100) NULL UNIQUE, "discord_id" varchar(20) NOT NULL, "mail_about" varchar(7) NOT NULL);
INSERT INTO "campaign_user" VALUES(1,'pbkdf2_sha256$1000000$onShjdd1kyTq1cfsUTPdKE$PF5KQmDETbPVdHHJWJqL0A/OToGdRLHfPI98ahu8vno=','2026-12-31 15:57:14.714206','gwen','',0,'',0,'gwen','','results');
INSERT INTO "campaign_user" VALUES(2,'pbkdf2_sha256$1000000$SpA5U2L9HMdelTrcDzlj5b$OsDJybOHpdcPRVuvB/vwGdnxpliUqd+pIub/oKmxg5E=',NULL,'pat','pat@example.org',1,'',0,'pat','','results');
INSERT INTO "campaign_user" VALUES(3,'pbkdf2_sha256$1000000$MgSMZIdkmu8pRwMhFg5U94$VpXoMImkdiVcOZasZCB8K0YhvXpjS4jH6bjIuSAfjU4=',NULL,'olly','',0,'',0,'olly','','results');
INSERT INTO "campaign_user" VALUES(4,'pbkdf2_sha256$1000000$CohK8BVTYEajy1xSECpq7W$esAT4o22v5/Jhdj+Y8dXwGB9xcxvyZVPQqkGqhPxFxM=',NULL,'stan','',0,'',0,'stan','','results');
CREATE TABLE "campaign_work" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL UNIQUE, "slot" smallint unsigned NULL CHECK ("slot" >= 0), "title" varchar(100) NOT NULL, "path" text NOT NULL, "doing" varchar(100) NOT NULL, "done" bigint unsigned NOT NULL CHECK ("done" >= 0), "total" bigint unsigned NOT NULL CHECK ("total" >= 0), "expires_at" datetime NOT NULL, "watched_at" datetime NOT NULL, "head" text NULL CHECK ((JSON_VALID("head") OR "head" IS NULL)), "content" BLOB NOT NULL, "campaign_id" bigint NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NOT NULL REFERENCES "campaign_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "work_at_once" UNIQUE ("user_id", "slot"));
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
INSERT INTO "django_content_type" VALUES(10,'campaign','setup');
INSERT INTO "django_content_type" VALUES(11,'campaign','submission');
INSERT INTO "django_content_type" VALUES(12,'campaign','removal');
INSERT INTO "django_content_type" VALUES(13,'campaign','ownitem');
INSERT INTO "django_content_type" VALUES(14,'campaign','lastimport');
INSERT INTO "django_content_type" VALUES(15,'campaign','work');
INSERT INTO "django_content_type" VALUES(16,'jumps','obstacle');
INSERT INTO "django_content_type" VALUES(17,'jumps','jump');
INSERT INTO "django_content_type" VALUES(18,'jumps','call');
INSERT INTO "django_content_type" VALUES(19,'jumps','ruleversion');
INSERT INTO "django_content_type" VALUES(20,'jumps','channel');
INSERT INTO "django_content_type" VALUES(21,'jumps','rollcall');
INSERT INTO "django_content_type" VALUES(22,'jumps','instantroll');
INSERT INTO "django_content_type" VALUES(23,'jumps','awaited');
INSERT INTO "django_content_type" VALUES(24,'jumps','move');
INSERT INTO "django_content_type" VALUES(25,'jumps','publiclink');
INSERT INTO "django_content_type" VALUES(26,'axes','accessattempt');
INSERT INTO "django_content_type" VALUES(27,'axes','accesslog');
INSERT INTO "django_content_type" VALUES(28,'axes','accessfailurelog');
INSERT INTO "django_content_type" VALUES(29,'axes','accessattemptexpiration');
INSERT INTO "django_content_type" VALUES(30,'auth','permission');
INSERT INTO "django_content_type" VALUES(31,'auth','group');
INSERT INTO "django_content_type" VALUES(32,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(33,'sessions','session');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'contenttypes','0001_initial','2026-12-31 15:57:09.533566');
INSERT INTO "django_migrations" VALUES(2,'contenttypes','0002_remove_content_type_name','2026-12-31 15:57:09.544174');
INSERT INTO "django_migrations" VALUES(3,'auth','0001_initial','2026-12-31 15:57:09.560757');
INSERT INTO "django_migrations" VALUES(4,'auth','0002_alter_permission_name_max_length','2026-12-31 15:57:09.573044');
INSERT INTO "django_migrations" VALUES(5,'auth','0003_alter_user_email_max_length','2026-12-31 15:57:09.580166');
INSERT INTO "django_migrations" VALUES(6,'auth','0004_alter_user_username_opts','2026-12-31 15:57:09.586879');
INSERT INTO "django_migrations" VALUES(7,'auth','0005_alter_user_last_login_null','2026-12-31 15:57:09.593829');
INSERT INTO "django_migrations" VALUES(8,'auth','0006_require_contenttypes_0002','2026-12-31 15:57:09.595979');
INSERT INTO "django_migrations" VALUES(9,'auth','0007_alter_validators_add_error_messages','2026-12-31 15:57:09.602335');
INSERT INTO "django_migrations" VALUES(10,'auth','0008_alter_user_username_max_length','2026-12-31 15:57:09.608353');
INSERT INTO "django_migrations" VALUES(11,'auth','0009_alter_user_last_name_max_length','2026-12-31 15:57:09.614898');
INSERT INTO "django_migrations" VALUES(12,'auth','0010_alter_group_name_max_length','2026-12-31 15:57:09.623148');
INSERT INTO "django_migrations" VALUES(13,'auth','0011_update_proxy_permissions','2026-12-31 15:57:09.630303');
INSERT INTO "django_migrations" VALUES(14,'auth','0012_alter_user_first_name_max_length','2026-12-31 15:57:09.637007');
INSERT INTO "django_migrations" VALUES(15,'axes','0001_initial','2026-12-31 15:57:09.642687');
INSERT INTO "django_migrations" VALUES(16,'axes','0002_auto_20151217_2044','2026-12-31 15:57:09.684301');
INSERT INTO "django_migrations" VALUES(17,'axes','0003_auto_20160322_0929','2026-12-31 15:57:09.698005');
INSERT INTO "django_migrations" VALUES(18,'axes','0004_auto_20181024_1538','2026-12-31 15:57:09.710351');
INSERT INTO "django_migrations" VALUES(19,'axes','0005_remove_accessattempt_trusted','2026-12-31 15:57:09.717392');
INSERT INTO "django_migrations" VALUES(20,'axes','0006_remove_accesslog_trusted','2026-12-31 15:57:09.723466');
INSERT INTO "django_migrations" VALUES(21,'axes','0007_alter_accessattempt_unique_together','2026-12-31 15:57:09.734379');
INSERT INTO "django_migrations" VALUES(22,'axes','0008_accessfailurelog','2026-12-31 15:57:09.739487');
INSERT INTO "django_migrations" VALUES(23,'axes','0009_add_session_hash','2026-12-31 15:57:09.745758');
INSERT INTO "django_migrations" VALUES(24,'axes','0010_accessattemptexpiration','2026-12-31 15:57:09.750173');
INSERT INTO "django_migrations" VALUES(25,'campaign','0001_initial','2026-12-31 15:57:09.938733');
INSERT INTO "django_migrations" VALUES(26,'campaign','0002_submissions_and_name_keys','2026-12-31 15:57:10.038527');
INSERT INTO "django_migrations" VALUES(27,'campaign','0003_checked_from','2026-12-31 15:57:10.049359');
INSERT INTO "django_migrations" VALUES(28,'campaign','0004_every_roll','2026-12-31 15:57:10.145144');
INSERT INTO "django_migrations" VALUES(29,'campaign','0005_sheets_and_treasure','2026-12-31 15:57:10.285765');
INSERT INTO "django_migrations" VALUES(30,'campaign','0006_crossings','2026-12-31 15:57:10.308131');
INSERT INTO "django_migrations" VALUES(31,'campaign','0007_last_import','2026-12-31 15:57:10.318304');
INSERT INTO "django_migrations" VALUES(32,'campaign','0008_by_post','2026-12-31 15:57:10.420351');
INSERT INTO "django_migrations" VALUES(33,'campaign','0009_staging_and_work','2026-12-31 15:57:10.439457');
INSERT INTO "django_migrations" VALUES(34,'jumps','0001_initial','2026-12-31 15:57:10.718682');
INSERT INTO "django_migrations" VALUES(35,'jumps','0002_unread_answers','2026-12-31 15:57:10.761207');
INSERT INTO "django_migrations" VALUES(36,'jumps','0003_rolls_in_common','2026-12-31 15:57:10.854270');
INSERT INTO "django_migrations" VALUES(37,'jumps','0004_correction_secret','2026-12-31 15:57:10.874023');
INSERT INTO "django_migrations" VALUES(38,'jumps','0005_every_roll','2026-12-31 15:57:11.018627');
INSERT INTO "django_migrations" VALUES(39,'jumps','0006_crossings','2026-12-31 15:57:11.199882');
INSERT INTO "django_migrations" VALUES(40,'jumps','0007_by_post','2026-12-31 15:57:11.422905');
INSERT INTO "django_migrations" VALUES(41,'sessions','0001_initial','2026-12-31 15:57:11.426125');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE farledge_backup(secret_key);
INSERT INTO "farledge_backup" VALUES('n0-1SrU8xV1xr_ysccrqBH4eIqClEKpZu-KaMJQYW7Kzd5qybUCkNHEsY8FMUK5l');
CREATE TABLE "jumps_awaited" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "call_id" bigint NOT NULL REFERENCES "jumps_rollcall" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "awaited_once" UNIQUE ("call_id", "character_id"));
CREATE TABLE "jumps_call" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "by_id" bigint NOT NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "obstacle_id" bigint NOT NULL REFERENCES "jumps_obstacle" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_call" UNIQUE ("obstacle_id", "character_id"));
CREATE TABLE "jumps_channel" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "address" varchar(500) NOT NULL, "site" varchar(300) NOT NULL, "sent_through" bigint unsigned NOT NULL CHECK ("sent_through" >= 0), "due_at" datetime NOT NULL, "failures" integer unsigned NOT NULL CHECK ("failures" >= 0), "problem" varchar(200) NOT NULL, "stopped" bool NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "member_id" bigint NULL UNIQUE REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "leased_until" datetime NULL, "singly_through" bigint unsigned NOT NULL CHECK ("singly_through" >= 0), "skipped" text NOT NULL CHECK ((JSON_VALID("skipped") OR "skipped" IS NULL)), "thread_id" varchar(20) NOT NULL, "thread_name" varchar(100) NOT NULL);
INSERT INTO "jumps_channel" VALUES(1,'','',26,'2026-12-31 15:57:15.415992',1,'The mail server refused your address: “554 5.7.1 Relay access denied”.',1,1,2,NULL,0,'[]','','');
CREATE TABLE "jumps_instantroll" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "status" varchar(9) NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "character_id" bigint NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "entry_id" bigint NOT NULL REFERENCES "campaign_entry" ("id") DEFERRABLE INITIALLY DEFERRED, "requester_id" bigint NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "result_seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, "seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, "call_id" bigint NULL REFERENCES "jumps_rollcall" ("id") DEFERRABLE INITIALLY DEFERRED, "replaces_id" bigint NULL UNIQUE REFERENCES "jumps_instantroll" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "instantroll_ref" UNIQUE ("campaign_id", "ref"), CONSTRAINT "secret_or_blind" CHECK (("seal_id" IS NULL OR "result_seal_id" IS NULL)));
CREATE TABLE "jumps_jump" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "crossing" integer unsigned NOT NULL CHECK ("crossing" >= 0), "status" varchar(9) NOT NULL, "kind" varchar(8) NOT NULL, "drops" text NOT NULL CHECK ((JSON_VALID("drops") OR "drops" IS NULL)), "revision" varchar(64) NOT NULL, "dice_secret" varchar(64) NOT NULL, "idempotency_key" varchar(200) NOT NULL, "request_digest" varchar(64) NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "entry_id" bigint NOT NULL REFERENCES "campaign_entry" ("id") DEFERRABLE INITIALLY DEFERRED, "requester_id" bigint NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, "obstacle_id" bigint NULL REFERENCES "jumps_obstacle" ("id") DEFERRABLE INITIALLY DEFERRED, "is_unread" bool DEFAULT 0 NOT NULL, "correction_secret" varchar(64) DEFAULT '' NOT NULL, "is_displaced" bool NOT NULL, "passenger_id" bigint NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "roped" bool NOT NULL, "replaces_id" bigint NULL UNIQUE REFERENCES "jumps_jump" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "jump_ref" UNIQUE ("campaign_id", "ref"));
INSERT INTO "jumps_jump" VALUES(1,'b64038f2b62a',0,'rolled','running','{}','5.1.0','','','f0ae9ff1289c12c6ed2d5e0696d68b50b182033b4f0943b03e5a4d2341efe1da',1,2,13,2,NULL,NULL,0,'b35c6003476dc373780b176beed8a935725cde0c793f6822ed8af181369634d1',0,NULL,0,NULL);
INSERT INTO "jumps_jump" VALUES(2,'4f7509c4b7b4',1,'rolled','running','{"78e31f769e44": 1, "9d08c4a3c7fc": 1, "fe0ed24d06e2": 1}','2.1.1','','','0bc7ee2d91e6d0bf8f77a1108702ee8942270a602fbd18025440310852d58a66',1,4,19,2,NULL,1,0,'68b46b049857b61e823eff0e198555558dcbeec600d04ecca11dc71bb69f6e46',0,NULL,0,NULL);
INSERT INTO "jumps_jump" VALUES(3,'1fe01eda0d59',0,'rolled','running','{}','4.1.0','','','4d463505d739dd447e1c7ce73da5ef260446e3ca0e5fee21aa9bdb78f739e88d',1,4,22,2,NULL,NULL,0,'86ba125d663e783a8940e19fe24c129b446c29fd668d032589b840227d4acea8',0,NULL,0,NULL);
CREATE TABLE "jumps_move" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "crossing" integer unsigned NOT NULL CHECK ("crossing" >= 0), "seq" bigint unsigned NOT NULL CHECK ("seq" >= 0), "roll" varchar(12) NOT NULL, "told_at" bigint unsigned NOT NULL CHECK ("told_at" >= 0), "origin" varchar(4) NOT NULL, "place" varchar(6) NOT NULL, "roped" bool NOT NULL, "character_id" bigint NOT NULL REFERENCES "campaign_character" ("id") DEFERRABLE INITIALLY DEFERRED, "obstacle_id" bigint NOT NULL REFERENCES "jumps_obstacle" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "jumps_move" VALUES(1,1,19,'4f7509c4b7b4',0,'near','far',0,4,1);
CREATE TABLE "jumps_obstacle" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "name" varchar(100) NOT NULL, "description" text NOT NULL, "is_height" bool NOT NULL, "gap" bigint NOT NULL, "run_up" bigint NULL, "footing" bigint NOT NULL, "footing_reason" varchar(100) NOT NULL, "ledge" bool NOT NULL, "thin" bool NOT NULL, "closed" bool NOT NULL, "crossing" integer unsigned NOT NULL CHECK ("crossing" >= 0), "revision" integer unsigned NOT NULL CHECK ("revision" >= 0), "approved_by_id" bigint NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "gap_seal_id" bigint NULL REFERENCES "campaign_seal" ("id") DEFERRABLE INITIALLY DEFERRED, "depth" bigint NULL, "draft" bool NOT NULL, "fall_dice" varchar(100) NOT NULL, "gm_notes" text NOT NULL, CONSTRAINT "obstacle_ref" UNIQUE ("campaign_id", "ref"));
INSERT INTO "jumps_obstacle" VALUES(1,'7b31f351d9c9','The chasm','',0,30000,NULL,0,'',1,1,0,1,1,NULL,1,NULL,NULL,0,'','');
CREATE TABLE "jumps_publiclink" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "code" varchar(32) NOT NULL UNIQUE, "made_at" datetime NOT NULL, "roll" varchar(12) NOT NULL, "crossing" integer unsigned NOT NULL CHECK ("crossing" >= 0), "by_id" bigint NOT NULL REFERENCES "campaign_member" ("id") DEFERRABLE INITIALLY DEFERRED, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "obstacle_id" bigint NULL REFERENCES "jumps_obstacle" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "link_to_a_roll_or_a_crossing" CHECK ((("roll" = '' OR "obstacle_id" IS NULL) AND 1 = (CASE WHEN "roll" = '' THEN 1 ELSE 0 END + CASE WHEN "obstacle_id" IS NULL THEN 1 ELSE 0 END))));
INSERT INTO "jumps_publiclink" VALUES(1,'ce957af5b2ac62e69f7d3f9e224b9851','2026-12-31 15:57:15.388593','1fe01eda0d59',0,3,1,NULL);
INSERT INTO "jumps_publiclink" VALUES(2,'e887afb0a63a0c5239bc0ab20f1b8449','2026-12-31 15:57:15.400695','1fe01eda0d59',0,2,1,NULL);
CREATE TABLE "jumps_rollcall" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "ref" varchar(12) NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaign_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "entry_id" bigint NOT NULL REFERENCES "campaign_entry" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "roll_call_ref" UNIQUE ("campaign_id", "ref"));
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
CREATE INDEX "campaign_apitoken_user_id_202f8fd1" ON "campaign_apitoken" ("user_id");
CREATE INDEX "campaign_invite_campaign_id_856e340a" ON "campaign_invite" ("campaign_id");
CREATE INDEX "campaign_seal_campaign_id_8c0a56d2" ON "campaign_seal" ("campaign_id");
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
CREATE INDEX "campaign_submission_made_at_d6895c01" ON "campaign_submission" ("made_at");
CREATE INDEX "campaign_character_campaign_id_ea146b94" ON "campaign_character" ("campaign_id");
CREATE INDEX "campaign_character_owner_id_b603a150" ON "campaign_character" ("owner_id");
CREATE INDEX "campaign_character_seal_id_1d3a97f3" ON "campaign_character" ("seal_id");
CREATE INDEX "campaign_removal_character_id_ba137804" ON "campaign_removal" ("character_id");
CREATE INDEX "campaign_ownitem_campaign_id_80f8405f" ON "campaign_ownitem" ("campaign_id");
CREATE INDEX "campaign_item_character_id_4a0093a9" ON "campaign_item" ("character_id");
CREATE INDEX "campaign_item_parent_id_f1050908" ON "campaign_item" ("parent_id");
CREATE INDEX "item_by_obstacle" ON "campaign_item" ("left_at");
CREATE INDEX "campaign_member_campaign_id_485b95c1" ON "campaign_member" ("campaign_id");
CREATE INDEX "campaign_member_user_id_579b4900" ON "campaign_member" ("user_id");
CREATE UNIQUE INDEX "username_in_any_case" ON "campaign_user" ((LOWER("username")));
CREATE INDEX "campaign_work_campaign_id_3660c8f3" ON "campaign_work" ("campaign_id");
CREATE INDEX "campaign_work_user_id_207794f4" ON "campaign_work" ("user_id");
CREATE INDEX "jumps_call_by_id_27daba60" ON "jumps_call" ("by_id");
CREATE INDEX "jumps_call_character_id_75756b86" ON "jumps_call" ("character_id");
CREATE INDEX "jumps_call_obstacle_id_eb7d1a22" ON "jumps_call" ("obstacle_id");
CREATE INDEX "jumps_ruleversion_campaign_id_715be590" ON "jumps_ruleversion" ("campaign_id");
CREATE INDEX "jumps_rollcall_campaign_id_94051349" ON "jumps_rollcall" ("campaign_id");
CREATE INDEX "jumps_rollcall_entry_id_99f87f06" ON "jumps_rollcall" ("entry_id");
CREATE INDEX "jumps_instantroll_campaign_id_3a1be97b" ON "jumps_instantroll" ("campaign_id");
CREATE INDEX "jumps_instantroll_character_id_709988a4" ON "jumps_instantroll" ("character_id");
CREATE INDEX "jumps_instantroll_entry_id_bff18d98" ON "jumps_instantroll" ("entry_id");
CREATE INDEX "jumps_instantroll_requester_id_696a33d1" ON "jumps_instantroll" ("requester_id");
CREATE INDEX "jumps_instantroll_result_seal_id_5d6f6bfb" ON "jumps_instantroll" ("result_seal_id");
CREATE INDEX "jumps_instantroll_seal_id_793a4347" ON "jumps_instantroll" ("seal_id");
CREATE INDEX "jumps_instantroll_call_id_9cf9cc79" ON "jumps_instantroll" ("call_id");
CREATE INDEX "jumps_awaited_character_id_6004eed9" ON "jumps_awaited" ("character_id");
CREATE INDEX "jumps_awaited_call_id_b06a2b80" ON "jumps_awaited" ("call_id");
CREATE UNIQUE INDEX "one_jump_for_each_key" ON "jumps_jump" ("requester_id", "idempotency_key") WHERE NOT ("idempotency_key" = '');
CREATE UNIQUE INDEX "one_jump_request" ON "jumps_jump" ("character_id") WHERE ("seal_id" IS NULL AND "status" = 'pending');
CREATE UNIQUE INDEX "one_secret_jump_request" ON "jumps_jump" ("character_id") WHERE ("seal_id" IS NOT NULL AND "status" = 'pending');
CREATE INDEX "jumps_jump_campaign_id_a160f5c3" ON "jumps_jump" ("campaign_id");
CREATE INDEX "jumps_jump_character_id_ac7e342c" ON "jumps_jump" ("character_id");
CREATE INDEX "jumps_jump_entry_id_04a43ece" ON "jumps_jump" ("entry_id");
CREATE INDEX "jumps_jump_requester_id_0f976f9b" ON "jumps_jump" ("requester_id");
CREATE INDEX "jumps_jump_seal_id_d2905047" ON "jumps_jump" ("seal_id");
CREATE INDEX "jumps_jump_obstacle_id_5c4f0117" ON "jumps_jump" ("obstacle_id");
CREATE INDEX "jumps_jump_passenger_id_32e22b05" ON "jumps_jump" ("passenger_id");
CREATE INDEX "jump_by_status" ON "jumps_jump" ("campaign_id", "status", "id");
CREATE INDEX "jump_by_character" ON "jumps_jump" ("character_id", "status");
CREATE INDEX "jump_unread" ON "jumps_jump" ("requester_id") WHERE "is_unread";
CREATE INDEX "jumps_obstacle_approved_by_id_4bb71df2" ON "jumps_obstacle" ("approved_by_id");
CREATE INDEX "jumps_obstacle_campaign_id_3fc7b825" ON "jumps_obstacle" ("campaign_id");
CREATE INDEX "jumps_obstacle_gap_seal_id_0db58f6c" ON "jumps_obstacle" ("gap_seal_id");
CREATE INDEX "jumps_move_character_id_80147965" ON "jumps_move" ("character_id");
CREATE INDEX "jumps_move_obstacle_id_4a9464bc" ON "jumps_move" ("obstacle_id");
CREATE INDEX "move_by_character" ON "jumps_move" ("obstacle_id", "character_id", "id");
CREATE INDEX "move_by_roll" ON "jumps_move" ("roll");
CREATE UNIQUE INDEX "one_webhook" ON "jumps_channel" ("campaign_id") WHERE "member_id" IS NULL;
CREATE INDEX "jumps_channel_campaign_id_f5cb5ae7" ON "jumps_channel" ("campaign_id");
CREATE INDEX "jumps_publiclink_by_id_55738102" ON "jumps_publiclink" ("by_id");
CREATE INDEX "jumps_publiclink_campaign_id_23095a2a" ON "jumps_publiclink" ("campaign_id");
CREATE INDEX "jumps_publiclink_obstacle_id_71d29f97" ON "jumps_publiclink" ("obstacle_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
CREATE TRIGGER entry_no_update BEFORE UPDATE ON campaign_entry BEGIN SELECT RAISE(ABORT, 'The history is append-only'); END;
CREATE TRIGGER entry_no_delete BEFORE DELETE ON campaign_entry WHEN EXISTS (
    SELECT 1 FROM campaign_campaign WHERE id = OLD.campaign_id AND clear_after IS NULL) BEGIN SELECT RAISE(ABORT, 'The history is append-only'); END;
CREATE TRIGGER entry_no_replace BEFORE INSERT ON campaign_entry WHEN EXISTS (
        SELECT 1 FROM campaign_entry
        WHERE id = NEW.id OR (campaign_id = NEW.campaign_id AND seq = NEW.seq)) BEGIN SELECT RAISE(ABORT, 'The history is append-only'); END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',41);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',33);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',132);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('axes_accessattempt',0);
INSERT INTO "sqlite_sequence" VALUES('axes_accesslog',0);
INSERT INTO "sqlite_sequence" VALUES('campaign_entry',26);
INSERT INTO "sqlite_sequence" VALUES('campaign_character',5);
INSERT INTO "sqlite_sequence" VALUES('campaign_item',21);
INSERT INTO "sqlite_sequence" VALUES('campaign_campaign',3);
INSERT INTO "sqlite_sequence" VALUES('campaign_member',3);
INSERT INTO "sqlite_sequence" VALUES('campaign_user',4);
INSERT INTO "sqlite_sequence" VALUES('jumps_call',0);
INSERT INTO "sqlite_sequence" VALUES('jumps_ruleversion',1);
INSERT INTO "sqlite_sequence" VALUES('jumps_rollcall',0);
INSERT INTO "sqlite_sequence" VALUES('jumps_instantroll',0);
INSERT INTO "sqlite_sequence" VALUES('jumps_awaited',0);
INSERT INTO "sqlite_sequence" VALUES('jumps_jump',3);
INSERT INTO "sqlite_sequence" VALUES('jumps_obstacle',1);
INSERT INTO "sqlite_sequence" VALUES('jumps_channel',1);
INSERT INTO "sqlite_sequence" VALUES('campaign_invite',1);
INSERT INTO "sqlite_sequence" VALUES('campaign_lastimport',1);
INSERT INTO "sqlite_sequence" VALUES('campaign_ownitem',2);
INSERT INTO "sqlite_sequence" VALUES('jumps_move',1);
INSERT INTO "sqlite_sequence" VALUES('jumps_publiclink',2);
COMMIT;
