-- One statement, so that a server which must copy the table does so once.
ALTER TABLE `shops`
	ADD `phone` varchar(64) character set utf8mb4 collate utf8mb4_unicode_520_ci,
	ADD `website` varchar(2048) character set utf8mb4 collate utf8mb4_unicode_520_ci,
	ADD `city` varchar(255) character set utf8mb4 collate utf8mb4_bin,
	ADD `tags` json NOT NULL DEFAULT ('[]'),
	ADD `attributes` json NOT NULL DEFAULT ('[]'),
	ADD `time_zone` varchar(64) character set utf8mb4 collate utf8mb4_bin,
	ADD `hours_zone` int unsigned,
	ADD `hours_step` tinyint unsigned,
	ADD `hours_bits` varbinary(1260);
--> statement-breakpoint
CREATE INDEX `by_city` ON `shops` (`city`);
--> statement-breakpoint
CREATE TABLE `shop_tags` (
	`shop_id` bigint unsigned NOT NULL,
	`tag` varbinary(400) NOT NULL,
	CONSTRAINT `shop_tags_shop_id_tag_pk` PRIMARY KEY(`shop_id`,`tag`)
);
--> statement-breakpoint
CREATE INDEX `by_tag` ON `shop_tags` (`tag`);
--> statement-breakpoint
ALTER TABLE `shop_tags` ADD CONSTRAINT `shop_tags_shop_id_shops_id_fk` FOREIGN KEY (`shop_id`) REFERENCES `shops`(`id`) ON DELETE cascade ON UPDATE no action;
