-- Installing triggers creates it too. That is no migration, since it can take the SUPER privilege.
CREATE TABLE IF NOT EXISTS `cache_inbox` (
	`id` bigint unsigned AUTO_INCREMENT NOT NULL,
	`changes` longtext character set utf8mb4 NOT NULL,
	CONSTRAINT `cache_inbox_id` PRIMARY KEY(`id`)
);
