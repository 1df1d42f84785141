CREATE TABLE `favourites` (
	`customer_id` varbinary(1020) NOT NULL,
	`shop_id` bigint unsigned NOT NULL,
	CONSTRAINT `favourites_customer_id_shop_id_pk` PRIMARY KEY(`customer_id`,`shop_id`)
);
--> statement-breakpoint
CREATE TABLE `flash_sales` (
	`voucher_id` bigint unsigned NOT NULL,
	`stock` int NOT NULL,
	`starts_at` datetime(3) NOT NULL,
	`ends_at` datetime(3) NOT NULL,
	CONSTRAINT `flash_sales_voucher_id` PRIMARY KEY(`voucher_id`)
);
--> statement-breakpoint
CREATE TABLE `orders` (
	`id` bigint unsigned AUTO_INCREMENT NOT NULL,
	`voucher_id` bigint unsigned NOT NULL,
	`customer_id` varbinary(1020) NOT NULL,
	CONSTRAINT `orders_id` PRIMARY KEY(`id`),
	CONSTRAINT `one_each` UNIQUE(`customer_id`,`voucher_id`)
);
--> statement-breakpoint
CREATE TABLE `reviews` (
	`id` bigint unsigned AUTO_INCREMENT NOT NULL,
	`shop_id` bigint unsigned NOT NULL,
	`customer_id` varbinary(1020) NOT NULL,
	`stars` tinyint NOT NULL,
	`text` varchar(2000) character set utf8mb4 collate utf8mb4_unicode_520_ci,
	CONSTRAINT `reviews_id` PRIMARY KEY(`id`),
	CONSTRAINT `one_each` UNIQUE(`customer_id`,`shop_id`)
);
--> statement-breakpoint
ALTER TABLE `favourites` ADD CONSTRAINT `favourites_shop_id_shops_id_fk` FOREIGN KEY (`shop_id`) REFERENCES `shops`(`id`) ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE `flash_sales` ADD CONSTRAINT `flash_sales_voucher_id_vouchers_id_fk` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers`(`id`) ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE `orders` ADD CONSTRAINT `orders_voucher_id_vouchers_id_fk` FOREIGN KEY (`voucher_id`) REFERENCES `vouchers`(`id`) ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE `reviews` ADD CONSTRAINT `reviews_shop_id_shops_id_fk` FOREIGN KEY (`shop_id`) REFERENCES `shops`(`id`) ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX `by_shop` ON `reviews` (`shop_id`);