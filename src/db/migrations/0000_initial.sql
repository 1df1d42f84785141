CREATE TABLE `cache_clock` (
	`id` tinyint unsigned NOT NULL,
	`log_id` char(16) NOT NULL,
	`seq` bigint unsigned NOT NULL,
	`nonce` char(16) NOT NULL,
	`previous_nonce` char(16) NOT NULL,
	CONSTRAINT `cache_clock_id` PRIMARY KEY(`id`)
);
--> statement-breakpoint
CREATE TABLE `cache_log` (
	`seq` bigint unsigned NOT NULL,
	`log_id` char(16) NOT NULL,
	`nonce` char(16) NOT NULL,
	`previous_nonce` char(16) NOT NULL,
	`names` mediumtext character set utf8mb4 collate utf8mb4_bin NOT NULL,
	`created_at` datetime(6) NOT NULL,
	CONSTRAINT `cache_log_seq` PRIMARY KEY(`seq`)
);
--> statement-breakpoint
CREATE TABLE `cache_members` (
	`id` char(16) NOT NULL,
	`label` varchar(255) character set utf8mb4 collate utf8mb4_bin NOT NULL,
	`log_id` char(16) NOT NULL,
	`cursor_seq` bigint unsigned NOT NULL,
	`expires_at` datetime(6) NOT NULL,
	CONSTRAINT `cache_members_id` PRIMARY KEY(`id`)
);
--> statement-breakpoint
CREATE TABLE `shop_types` (
	`id` bigint unsigned AUTO_INCREMENT NOT NULL,
	`name` varchar(255) character set utf8mb4 collate utf8mb4_bin NOT NULL,
	`icon` varchar(2048) character set utf8mb4 collate utf8mb4_unicode_520_ci,
	`sort` int NOT NULL DEFAULT 0,
	CONSTRAINT `shop_types_id` PRIMARY KEY(`id`),
	CONSTRAINT `by_name` UNIQUE(`name`)
);
--> statement-breakpoint
CREATE TABLE `shops` (
	`id` bigint unsigned AUTO_INCREMENT NOT NULL,
	`external_id` varbinary(1020),
	`name` varchar(255) character set utf8mb4 collate utf8mb4_unicode_520_ci NOT NULL,
	`type_id` bigint unsigned,
	`images` json NOT NULL DEFAULT ('[]'),
	`area` varchar(255) character set utf8mb4 collate utf8mb4_bin,
	`address` varchar(512) character set utf8mb4 collate utf8mb4_unicode_520_ci,
	`latitude` double,
	`longitude` double,
	`avg_price` decimal(12,2),
	`sold` int NOT NULL DEFAULT 0,
	`comment_count` int NOT NULL DEFAULT 0,
	`score` decimal(2,1),
	`open_hours` varchar(512) character set utf8mb4 collate utf8mb4_unicode_520_ci,
	`featured` boolean NOT NULL DEFAULT false,
	`version` int NOT NULL DEFAULT 1,
	`created_at` datetime(3) NOT NULL DEFAULT (utc_timestamp(3)),
	`updated_at` datetime(3) NOT NULL DEFAULT (utc_timestamp(3)),
	`newest_rank` bigint GENERATED ALWAYS AS (timestampdiff(microsecond, created_at, '1970-01-01') div 1000) STORED,
	`score_rank` tinyint GENERATED ALWAYS AS (coalesce(score * -10, 1)) STORED,
	`sold_rank` int GENERATED ALWAYS AS (-sold) STORED,
	`comments_rank` int GENERATED ALWAYS AS (-comment_count) STORED,
	`price_rank` bigint GENERATED ALWAYS AS (coalesce(avg_price * 100, 1000000000000)) STORED,
	`latitude_band` smallint GENERATED ALWAYS AS (floor(latitude * 50)) STORED,
	CONSTRAINT `shops_id` PRIMARY KEY(`id`),
	CONSTRAINT `by_external_id` UNIQUE(`external_id`)
);
--> statement-breakpoint
CREATE TABLE `vouchers` (
	`id` bigint unsigned AUTO_INCREMENT NOT NULL,
	`shop_id` bigint unsigned NOT NULL,
	`title` varchar(255) character set utf8mb4 collate utf8mb4_unicode_520_ci NOT NULL,
	`subtitle` varchar(255) character set utf8mb4 collate utf8mb4_unicode_520_ci,
	`rules` varchar(2048) character set utf8mb4 collate utf8mb4_unicode_520_ci,
	`price` decimal(12,2) NOT NULL,
	`value` decimal(12,2) NOT NULL,
	`active` boolean NOT NULL DEFAULT true,
	CONSTRAINT `vouchers_id` PRIMARY KEY(`id`)
);
--> statement-breakpoint
ALTER TABLE `shops` ADD CONSTRAINT `shops_type_id_shop_types_id_fk` FOREIGN KEY (`type_id`) REFERENCES `shop_types`(`id`) ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE `vouchers` ADD CONSTRAINT `vouchers_shop_id_shops_id_fk` FOREIGN KEY (`shop_id`) REFERENCES `shops`(`id`) ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX `by_newest` ON `shops` (`newest_rank`);--> statement-breakpoint
CREATE INDEX `by_score` ON `shops` (`score_rank`);--> statement-breakpoint
CREATE INDEX `by_sold` ON `shops` (`sold_rank`);--> statement-breakpoint
CREATE INDEX `by_comments` ON `shops` (`comments_rank`);--> statement-breakpoint
CREATE INDEX `by_price` ON `shops` (`price_rank`);--> statement-breakpoint
CREATE INDEX `by_type` ON `shops` (`type_id`);--> statement-breakpoint
CREATE INDEX `by_type_newest` ON `shops` (`type_id`,`newest_rank`);--> statement-breakpoint
CREATE INDEX `by_type_score` ON `shops` (`type_id`,`score_rank`);--> statement-breakpoint
CREATE INDEX `by_type_sold` ON `shops` (`type_id`,`sold_rank`);--> statement-breakpoint
CREATE INDEX `by_type_comments` ON `shops` (`type_id`,`comments_rank`);--> statement-breakpoint
CREATE INDEX `by_type_price` ON `shops` (`type_id`,`price_rank`);--> statement-breakpoint
CREATE INDEX `by_location` ON `shops` (`latitude_band`,`longitude`,`latitude`);--> statement-breakpoint
CREATE INDEX `by_area` ON `shops` (`area`);--> statement-breakpoint
CREATE INDEX `by_featured` ON `shops` (`featured`);