CREATE TABLE `search_terms` (
	`shop_id` bigint unsigned NOT NULL,
	`term` varbinary(160) NOT NULL,
	`tier` tinyint unsigned NOT NULL,
	CONSTRAINT `search_terms_shop_id_term_pk` PRIMARY KEY(`shop_id`,`term`)
);
--> statement-breakpoint
CREATE TABLE `search_words` (
	`word` varbinary(160) NOT NULL,
	`shop_id` bigint unsigned NOT NULL,
	`head` varbinary(8) NOT NULL,
	`middle` varbinary(8) NOT NULL,
	`tail` varbinary(8) NOT NULL,
	`length` tinyint unsigned NOT NULL,
	`letters` int NOT NULL,
	CONSTRAINT `search_words_word_shop_id_pk` PRIMARY KEY(`word`,`shop_id`)
);
--> statement-breakpoint
ALTER TABLE `shops` ADD `derived_from` binary(8);--> statement-breakpoint
ALTER TABLE `shops` ADD `derive_state` tinyint GENERATED ALWAYS AS (case derived_from when unhex(left(sha2(json_array(name, type_id, area, city, tags, open_hours, time_zone, latitude, longitude, length(conv(greatest(sold + comment_count, 0), 10, 4))), 256), 16)) then 0 else 1 end) VIRTUAL;--> statement-breakpoint
ALTER TABLE `search_terms` ADD CONSTRAINT `search_terms_shop_id_shops_id_fk` FOREIGN KEY (`shop_id`) REFERENCES `shops`(`id`) ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX `by_term` ON `search_terms` (`tier`,`term`,`shop_id`);--> statement-breakpoint
CREATE INDEX `by_head` ON `search_words` (`head`,`length`,`letters`);--> statement-breakpoint
CREATE INDEX `by_middle` ON `search_words` (`middle`,`length`,`letters`);--> statement-breakpoint
CREATE INDEX `by_tail` ON `search_words` (`tail`,`length`,`letters`);--> statement-breakpoint
CREATE INDEX `by_derive_state` ON `shops` (`derive_state`);