-- `migrate` then derives these shops' hours again.
UPDATE `shops` SET `hours_bits` = NULL, `derived_from` = NULL WHERE `hours_bits` IS NOT NULL OR `open_hours` IS NOT NULL;--> statement-breakpoint
-- Imports read the id 7.0 as 7, but once stored it as it was written.
UPDATE IGNORE `shops`
SET `external_id` = SUBSTRING_INDEX(REPLACE(`external_id`, ',', '.'), '.', 1), `version` = `version` + 1
WHERE CONVERT(`external_id` USING latin1) REGEXP '^[0-9]+[.,]00?$';--> statement-breakpoint
ALTER TABLE `shops`
	MODIFY COLUMN `hours_bits` varbinary(252),
	ADD `import_region` varchar(64) character set utf8mb4 collate utf8mb4_bin,
	ADD `hours_bytes` varbinary(10080),
	ADD `hours_country` char(2),
	ADD INDEX `by_hours_country` (`hours_country`);
