#include "harness/store/migrations.h"

#include <stddef.h>

static const char MEASUREMENTS[] =
    "CREATE TABLE runs ("
    "  id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, started_at TEXT, finished_at TEXT,"
    "  command JSON_TEXT, experiment JSON_TEXT, fingerprint TEXT, git_commit TEXT, git_dirty BOOLEAN,"
    "  extra JSON_TEXT);"
    "CREATE TABLE measurements ("
    "  id INTEGER PRIMARY KEY, workload TEXT NOT NULL, variant TEXT NOT NULL, device TEXT NOT NULL,"
    "  shape JSON_TEXT NOT NULL, params JSON_TEXT NOT NULL, status TEXT NOT NULL, message TEXT,"
    "  median_ms REAL, low_ms REAL, high_ms REAL, rate REAL, stages_ms JSON_TEXT, bound TEXT, share REAL,"
    "  resident_ms REAL, resident_low_ms REAL, resident_high_ms REAL, resident_stages_ms JSON_TEXT,"
    "  resident_bound TEXT, resident_share REAL, ceilings JSON_TEXT,"
    "  items REAL, input_bytes INTEGER, output_bytes INTEGER, pattern TEXT, seed INTEGER, verification TEXT,"
    "  backend TEXT, driver TEXT, compiler TEXT, flags TEXT, git_commit TEXT, git_dirty BOOLEAN,"
    " source_hash TEXT,"
    "  uid TEXT NOT NULL UNIQUE, run TEXT, measured_at TEXT, costs_ms JSON_TEXT,"
    "  samples_ms JSON_TEXT, resident_samples_ms JSON_TEXT, extra JSON_TEXT);"
    "CREATE INDEX measurements_by_run ON measurements (run);"
    "CREATE INDEX measurements_by_point"
    " ON measurements (workload, shape, device, backend, variant, params, measured_at);";

static const char TAGS_AND_SOURCES[] =
    "ALTER TABLE runs ADD COLUMN tag TEXT;"
    "ALTER TABLE runs ADD COLUMN note TEXT;"
    "ALTER TABLE runs ADD COLUMN host TEXT;"
    "ALTER TABLE runs ADD COLUMN rerun_of TEXT;"
    "ALTER TABLE runs ADD COLUMN outcome JSON_TEXT;"
    "CREATE INDEX runs_by_fingerprint ON runs (fingerprint);"
    "CREATE INDEX runs_by_tag ON runs (tag);"
    "CREATE TABLE source_files ("
    "  id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, text TEXT NOT NULL, extra JSON_TEXT);"
    "CREATE TABLE sources ("
    "  id INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, files JSON_TEXT NOT NULL, extra JSON_TEXT);";

/* Narrow copies of the measurements, so that no question reads every row. In keys, '' stands for NULL.
 *   series    a variant on one device at one shape
 *   points    a series with one set of parameters, and its latest measurement
 *   batches   what one run measured of one series
 *   timings   a measurement, by batch; its times are NULL unless it was ok */
static const char INDEX_TABLES[] =
    "CREATE TABLE index_series ("
    "  id INTEGER PRIMARY KEY, workload TEXT, variant TEXT, shape TEXT, device TEXT, backend TEXT,"
    "  last_ok_at TEXT, UNIQUE (workload, variant, shape, device, backend));"
    "CREATE TABLE index_points ("
    "  id INTEGER PRIMARY KEY, series INTEGER, params TEXT, measurement INTEGER, measured_at TEXT,"
    "  source_hash TEXT, median_ms REAL, UNIQUE (series, params));"
    "CREATE INDEX index_points_by_speed ON index_points (series, source_hash, median_ms, measured_at);"
    "CREATE TABLE index_batches ("
    "  id INTEGER PRIMARY KEY, run TEXT, series INTEGER, git_commit TEXT, git_dirty INTEGER,"
    "  source_hash TEXT, pattern TEXT, measured_at TEXT,"
    "  UNIQUE (run, series, git_commit, git_dirty, source_hash, pattern));"
    "CREATE INDEX index_batches_by_series ON index_batches (series);"
    "CREATE INDEX index_batches_by_commit ON index_batches (git_commit, git_dirty);"
    "CREATE TABLE index_timings ("
    "  batch INTEGER, measurement INTEGER, point INTEGER,"
    "  sample_count INTEGER, median_ms REAL, low_ms REAL, high_ms REAL,"
    "  resident_count INTEGER, resident_ms REAL, resident_low_ms REAL, resident_high_ms REAL,"
    "  PRIMARY KEY (batch, measurement)) WITHOUT ROWID;";

/* clang-format off */
#define SERIES_OF(row)                                                                              \
    "(SELECT id FROM index_series WHERE workload = " row ".workload AND variant = " row ".variant" \
    " AND shape = " row ".shape AND device = " row ".device AND backend = coalesce(" row ".backend, ''))"

/* Inserting a row of this view into it adds that measurement to the index tables. Doing so twice is harmless.
 */
static const char INDEX_FEED[] =
    "CREATE VIEW index_feed AS SELECT id, workload, variant, shape, device, params,"
    "  coalesce(backend, '') AS backend, coalesce(run, '') AS run, coalesce(git_commit, '') AS git_commit,"
    "  coalesce(git_dirty, 0) AS git_dirty, coalesce(source_hash, '') AS source_hash,"
    "  coalesce(pattern, '') AS pattern, coalesce(measured_at, '') AS measured_at,"
    "  iif(json_valid(samples_ms), json_array_length(samples_ms), 0) AS sample_count,"
    "  iif(json_valid(resident_samples_ms), json_array_length(resident_samples_ms), 0) AS resident_count,"
    "  iif(status = 'ok', median_ms, NULL) AS median_ms, low_ms, high_ms,"
    "  iif(status = 'ok', resident_ms, NULL) AS resident_ms, resident_low_ms, resident_high_ms"
    "  FROM measurements;"
    "CREATE TRIGGER index_add INSTEAD OF INSERT ON index_feed BEGIN"
    "  INSERT INTO index_series VALUES (NULL, NEW.workload, NEW.variant, NEW.shape, NEW.device, NEW.backend,"
    "      iif(NEW.median_ms, NEW.measured_at, NULL))"
    "    ON CONFLICT (workload, variant, shape, device, backend) DO UPDATE SET last_ok_at = excluded.last_ok_at"
    "    WHERE last_ok_at IS NULL OR excluded.last_ok_at > last_ok_at;"
    "  INSERT INTO index_points VALUES (NULL, " SERIES_OF("NEW") ", NEW.params, NEW.id, NEW.measured_at,"
    "      NEW.source_hash, NEW.median_ms)"
    "    ON CONFLICT (series, params) DO UPDATE SET measurement = NEW.id, measured_at = NEW.measured_at,"
    "      source_hash = NEW.source_hash, median_ms = NEW.median_ms WHERE NEW.measured_at >= measured_at;"
    "  INSERT INTO index_batches VALUES (NULL, NEW.run, " SERIES_OF("NEW") ", NEW.git_commit, NEW.git_dirty,"
    "      NEW.source_hash, NEW.pattern, NEW.measured_at)"
    "    ON CONFLICT (run, series, git_commit, git_dirty, source_hash, pattern)"
    "    DO UPDATE SET measured_at = NEW.measured_at WHERE NEW.measured_at < measured_at;"
    "  INSERT INTO index_timings SELECT b.id, NEW.id, p.id, NEW.sample_count, NEW.median_ms, NEW.low_ms,"
    "      NEW.high_ms, NEW.resident_count, NEW.resident_ms, NEW.resident_low_ms, NEW.resident_high_ms"
    "    FROM index_points p CROSS JOIN index_batches b"
    "    WHERE p.series = " SERIES_OF("NEW") " AND p.params = NEW.params AND b.series = p.series"
    "      AND b.run = NEW.run AND b.git_commit = NEW.git_commit AND b.git_dirty = NEW.git_dirty"
    "      AND b.source_hash = NEW.source_hash AND b.pattern = NEW.pattern"
    "    ON CONFLICT (batch, measurement) DO NOTHING;"
    "END;"
    "INSERT INTO index_feed SELECT * FROM index_feed;";

#define ADD_NEW "  INSERT INTO index_feed SELECT * FROM index_feed WHERE id = NEW.id;"
#define BATCHES_OF_OLD "run = coalesce(OLD.run, '') AND series = " SERIES_OF("OLD")
#define REMOVE_OLD                                                                                         \
    "  DELETE FROM index_timings WHERE measurement = OLD.id"                                               \
    "    AND batch IN (SELECT id FROM index_batches WHERE " BATCHES_OF_OLD ");"                            \
    "  DELETE FROM index_batches WHERE " BATCHES_OF_OLD                                                    \
    "    AND NOT EXISTS (SELECT 1 FROM index_timings WHERE batch = index_batches.id);"                     \
    "  UPDATE index_points SET measurement = NULL, measured_at = '', median_ms = NULL"                     \
    "    WHERE series = " SERIES_OF("OLD") " AND params = OLD.params AND measurement = OLD.id;"            \
    "  INSERT INTO index_feed SELECT * FROM index_feed WHERE id = (SELECT id FROM measurements"            \
    "    WHERE workload = OLD.workload AND shape = OLD.shape AND device = OLD.device"                      \
    "      AND backend IS OLD.backend AND variant = OLD.variant AND params = OLD.params"                   \
    "    ORDER BY measured_at DESC, id DESC LIMIT 1);"                                                     \
    "  UPDATE index_series SET last_ok_at = NULL WHERE id = " SERIES_OF("OLD")                             \
    "    AND NOT EXISTS (SELECT 1 FROM index_batches WHERE series = index_series.id);"

/* The harness only inserts. The other two keep the index true when a user edits the log with SQL. */
static const char INDEX_TRIGGERS[] =
    "CREATE TRIGGER index_insert AFTER INSERT ON measurements BEGIN" ADD_NEW "END;"
    "CREATE TRIGGER index_delete AFTER DELETE ON measurements BEGIN" REMOVE_OLD "END;"
    "CREATE TRIGGER index_update AFTER UPDATE ON measurements BEGIN" REMOVE_OLD ADD_NEW "END;";
/* clang-format on */

static const char VIEWS[] =
    "CREATE VIEW tagged AS SELECT m.*, r.tag, r.note, r.host"
    "  FROM measurements m LEFT JOIN runs r ON r.uid = m.run;"
    "CREATE VIEW latest AS SELECT m.* FROM index_points p JOIN tagged m ON m.id = p.measurement;"
    "CREATE VIEW fastest AS SELECT * FROM tagged WHERE id IN (SELECT measurement FROM ("
    "  SELECT measurement, min(median_ms) FROM index_points WHERE median_ms IS NOT NULL"
    "  GROUP BY series, source_hash));"
    "CREATE VIEW parameters AS SELECT m.uid AS measurement, p.key AS name, p.value"
    "  FROM measurements m, json_each(m.params) p;"
    "CREATE VIEW source_texts AS SELECT s.uid AS source_hash, e.key AS path, f.text"
    "  FROM sources s, json_each(s.files) e JOIN source_files f ON f.uid = e.value;";

const char *const *const schema_migrations[SCHEMA_VERSION] = {
    (const char *const[]){MEASUREMENTS, NULL},
    (const char *const[]){TAGS_AND_SOURCES, INDEX_TABLES, INDEX_FEED, INDEX_TRIGGERS, VIEWS, NULL},
};
