ALTER TABLE `vouchers` ADD `external_id` varbinary(1020);--> statement-breakpoint
ALTER TABLE `vouchers` ADD `version` int DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE `vouchers` ADD CONSTRAINT `by_external_id` UNIQUE(`external_id`,`shop_id`);
