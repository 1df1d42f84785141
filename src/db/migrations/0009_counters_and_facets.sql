ALTER TABLE `shops`
	MODIFY COLUMN `newest_rank` bigint GENERATED ALWAYS AS (if(month(created_at) * dayofmonth(created_at) > 0, timestampdiff(microsecond, created_at, '1970-01-01') div 1000, 0)) STORED,
	ADD `edit_version` int DEFAULT 0 NOT NULL,
	ADD `count_version` int DEFAULT 0 NOT NULL,
	ADD INDEX `by_facets` (`type_id`,`city`,`area`,`hours_zone`,`hours_step`,`hours_bits`);
