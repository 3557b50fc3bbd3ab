-- What the app demands of a real device, as JSON. Null for a build from before this was kept.
ALTER TABLE builds ADD COLUMN needs TEXT;

-- The real devices that may take the job, as JSON. Null for a virtual device.
ALTER TABLE jobs ADD COLUMN wants TEXT;

-- The credentials of hosts that serve every organization.
CREATE TABLE host_keys (
    name TEXT NOT NULL PRIMARY KEY,
    secret_hash TEXT NOT NULL UNIQUE
);

CREATE TABLE real_devices (
    -- The organization whose host has it, or '' for a shared one.
    owner TEXT NOT NULL,
    host TEXT NOT NULL,
    serial TEXT NOT NULL,
    -- JSON.
    description TEXT NOT NULL,
    trouble TEXT,
    seen_at BIGINT NOT NULL,
    PRIMARY KEY (owner, host, serial)
);

CREATE TABLE tester_links (
    id TEXT NOT NULL PRIMARY KEY,
    org_id TEXT NOT NULL,
    build_id TEXT NOT NULL REFERENCES builds (id) ON DELETE CASCADE,
    -- Of the token in the app, which is derived from the secret of the link.
    upload_hash TEXT NOT NULL UNIQUE,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX tester_links_by_build ON tester_links (build_id, id);
