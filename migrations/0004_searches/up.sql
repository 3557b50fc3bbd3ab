-- A search for crashes or races in one build.
CREATE TABLE searches (
    id TEXT NOT NULL PRIMARY KEY,
    org_id TEXT NOT NULL REFERENCES organizations (id) ON DELETE CASCADE,
    build_id TEXT NOT NULL REFERENCES builds (id),
    kind TEXT NOT NULL,
    origin TEXT NOT NULL,
    sealed_options TEXT NOT NULL,
    state TEXT NOT NULL,
    outcome TEXT,
    created_at BIGINT NOT NULL,
    ended_at BIGINT
);
CREATE INDEX searches_by_org ON searches (org_id, id);
CREATE INDEX searches_by_build ON searches (build_id);

-- Its share on one device, which is a job.
CREATE TABLE search_parts (
    id TEXT NOT NULL PRIMARY KEY,
    org_id TEXT NOT NULL,
    search_id TEXT NOT NULL REFERENCES searches (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    device TEXT NOT NULL,
    state TEXT NOT NULL,
    -- Both are JSON.
    progress TEXT,
    result TEXT,
    -- The run that replays what it has proved.
    run_id TEXT REFERENCES runs (id) ON DELETE SET NULL
);
CREATE INDEX search_parts_by_search ON search_parts (search_id, position);
CREATE INDEX search_parts_by_run ON search_parts (run_id);
