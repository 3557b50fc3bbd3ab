-- The email address of the member on whose authority a thing was made, in person or through a token of theirs.
-- Null for what goes back to the server's operator.
ALTER TABLE tokens ADD COLUMN made_by TEXT;
ALTER TABLE shares ADD COLUMN made_by TEXT;
ALTER TABLE tester_links ADD COLUMN made_by TEXT;
ALTER TABLE webhooks ADD COLUMN made_by TEXT;
ALTER TABLE members ADD COLUMN invited_by TEXT;

-- The job has been told to stop, and keeps its lease only to hand in what it has found.
ALTER TABLE jobs ADD COLUMN cancelled BOOLEAN NOT NULL DEFAULT FALSE;

-- The audit log names the makers of what is there already. An actor is an email address, or an id.
CREATE TABLE makings AS
WITH RECURSIVE made (id, org_id, actor, action, subject) AS (
    SELECT id, org_id, actor, action, subject FROM audit_entries
    WHERE action IN ('token.create', 'share.create', 'tester_link.create', 'webhook.create', 'member.invite')
), by_member (id, org_id, email, action, subject) AS (
    SELECT id, org_id, actor, action, subject FROM made WHERE actor LIKE '%@%'
    UNION
    SELECT made.id, made.org_id, by_member.email, made.action, made.subject
    FROM by_member JOIN made ON made.actor = by_member.subject AND by_member.action = 'token.create'
)
SELECT made.id, made.org_id, made.subject, by_member.email FROM made LEFT JOIN by_member ON by_member.id = made.id;
CREATE INDEX makings_by_subject ON makings (subject);

UPDATE tokens SET made_by = (SELECT email FROM makings WHERE subject = tokens.id);
UPDATE shares SET made_by = (SELECT email FROM makings WHERE subject = shares.id);
UPDATE tester_links SET made_by = (SELECT email FROM makings WHERE subject = tester_links.id);
UPDATE webhooks SET made_by = (SELECT email FROM makings WHERE subject = webhooks.id);
UPDATE members SET invited_by = (
    SELECT makings.email FROM makings WHERE subject = members.email AND makings.org_id = members.org_id
    ORDER BY makings.id DESC LIMIT 1
);
DROP TABLE makings;

-- Tokens and invitations must not give back to their makers what has been taken from them.
UPDATE tokens SET scopes = TRIM(REPLACE(REPLACE(scopes, 'admin', ''), 'host', ''))
WHERE made_by IN (SELECT email FROM members WHERE org_id = tokens.org_id AND role = 'member');
UPDATE tokens SET scopes = CASE WHEN scopes LIKE '%read%' THEN 'read' ELSE '' END
WHERE made_by IN (SELECT email FROM members WHERE org_id = tokens.org_id AND role = 'viewer');
UPDATE tokens SET expires_at = created_at
WHERE made_by IS NOT NULL AND (scopes = '' OR made_by NOT IN (SELECT email FROM members WHERE org_id = tokens.org_id));
UPDATE members SET invitation_hash = NULL, invited_until = NULL
WHERE invited_by IS NOT NULL
    AND invited_by NOT IN (SELECT email FROM members AS owners WHERE owners.org_id = members.org_id AND role = 'owner');
