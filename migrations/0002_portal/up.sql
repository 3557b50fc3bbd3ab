-- What a link hides, as JSON. Null is the default.
ALTER TABLE shares ADD COLUMN sealed_masking TEXT;

-- A JSON list of lines.
ALTER TABLE builds ADD COLUMN warnings TEXT NOT NULL DEFAULT '[]';
