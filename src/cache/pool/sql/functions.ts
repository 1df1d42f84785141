/** The built-in functions that we know. Any other may read a table, or write one. */
import type { Dialect } from './shape.ts';

export const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

const AGGREGATE =
  'avg bit_and bit_or bit_xor count max min stddev stddev_pop stddev_samp sum var_pop var_samp variance';
const MYSQL_AGGREGATE = 'group_concat json_arrayagg json_objectagg std';
const POSTGRES_AGGREGATE = `array_agg bool_and bool_or corr every json_agg json_object_agg jsonb_agg
  jsonb_object_agg mode percentile_cont percentile_disc string_agg`;

export const AGGREGATES: ReadonlySet<string> = words(
  `${AGGREGATE} ${MYSQL_AGGREGATE} ${POSTGRES_AGGREGATE} any_value`,
);

const PURE_IN_BOTH = `${AGGREGATE} any_value
  cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
  coalesce greatest least nullif row date json_array json_object
  abs acos asin atan atan2 ceiling cos cot degrees exp ln log log10 mod pi pow power radians round sign sin sqrt tan
  ascii bit_length char_length character_length concat concat_ws format left length lower lpad ltrim md5
  octet_length regexp_instr regexp_replace regexp_substr repeat replace reverse right rpad rtrim upper`;

/** Their results follow from their arguments and the session's settings. */
export const PURE: Record<Dialect, ReadonlySet<string>> = {
  mysql: words(`${PURE_IN_BOTH} ${MYSQL_AGGREGATE}
    if ifnull isnull bin bit_count conv crc32 log2 truncate sha1 sha2 hex unhex to_base64 from_base64
    elt field find_in_set instr lcase locate mid ord quote soundex space strcmp substring_index ucase
    bin_to_uuid uuid_to_bin inet_aton inet_ntoa inet6_aton inet6_ntoa regexp_like
    adddate addtime convert_tz date_add date_format date_sub datediff day dayname dayofmonth dayofweek
    dayofyear from_days from_unixtime hour last_day makedate minute month monthname quarter sec_to_time
    second str_to_date subdate time time_format time_to_sec timediff timestampadd timestampdiff to_days
    week weekday year yearweek
    json_contains json_contains_path json_extract json_keys json_length json_merge_patch json_overlaps
    json_quote json_remove json_search json_set json_type json_unquote json_valid json_value
    mbrcontains point st_asgeojson st_astext st_contains st_distance st_distance_sphere st_geomfromtext
    st_intersects st_within st_x st_y`),
  postgresql: words(`${PURE_IN_BOTH} ${POSTGRES_AGGREGATE}
    cbrt div trunc width_bucket btrim chr decode encode initcap sha256 split_part starts_with strpos
    translate regexp_like regexp_match regexp_split_to_array
    date_bin date_part date_trunc make_date make_interval timezone to_char to_date to_number to_timestamp
    array array_append array_cat array_length array_position array_remove array_to_string cardinality
    generate_series string_to_array unnest
    array_to_json row_to_json to_json to_jsonb json_array_elements json_array_length json_build_array
    json_build_object json_extract_path_text jsonb_array_elements jsonb_array_elements_text
    jsonb_array_length jsonb_build_array jsonb_build_object jsonb_each jsonb_extract_path
    jsonb_extract_path_text jsonb_object_keys jsonb_path_exists jsonb_set jsonb_strip_nulls jsonb_typeof
    phraseto_tsquery plainto_tsquery setweight to_tsquery to_tsvector ts_headline ts_rank ts_rank_cd
    websearch_to_tsquery`),
};

/** Names that look like columns, and are not. A write can change a row's address, for one. */
export const PSEUDO_COLUMNS: ReadonlySet<string> = words(`
  current_catalog current_date current_role current_schema current_time current_timestamp current_user
  localtime localtimestamp session_user system_user sysdate utc_date utc_time utc_timestamp
  cmax cmin ctid tableoid xmax xmin _rowid rownum row_end row_start`);

/** Their results change by themselves, but they write nothing, so no instance has to be waited for. */
export const CHANGING: ReadonlySet<string> = new Set([
  ...PSEUDO_COLUMNS,
  ...words(`age clock_timestamp curdate curtime now statement_timestamp timestamp transaction_timestamp
    unix_timestamp gen_random_uuid rand random uuid uuid_short pg_sleep sleep
    currval found_rows last_insert_id lastval nextval row_count
    connection_id current_database current_setting database pg_backend_pid schema user version
    get_lock release_lock pg_advisory_lock pg_advisory_unlock pg_advisory_xact_lock pg_notify
    pg_try_advisory_lock pg_try_advisory_xact_lock`),
]);
