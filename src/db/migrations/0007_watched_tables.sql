-- Installing triggers creates it too.
CREATE TABLE IF NOT EXISTS `cache_tables` (
	`id` char(16) NOT NULL,
	`entry` mediumtext character set utf8mb4 collate utf8mb4_bin NOT NULL,
	CONSTRAINT `cache_tables_id` PRIMARY KEY(`id`)
);
