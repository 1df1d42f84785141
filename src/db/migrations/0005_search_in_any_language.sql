CREATE TABLE `derived_shops` (
	`shop_id` bigint unsigned NOT NULL,
	`fingerprint` int unsigned,
	CONSTRAINT `derived_shops_shop_id` PRIMARY KEY(`shop_id`)
);
--> statement-breakpoint
ALTER TABLE `search_terms` DROP FOREIGN KEY `search_terms_shop_id_shops_id_fk`;
--> statement-breakpoint
ALTER TABLE `shop_tags` DROP FOREIGN KEY `shop_tags_shop_id_shops_id_fk`;
--> statement-breakpoint
CREATE INDEX `by_length` ON `search_words` (`length`,`letters`);