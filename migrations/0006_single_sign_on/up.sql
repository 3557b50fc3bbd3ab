-- The identity provider and its `sub` with which the member accepted their invitation.
ALTER TABLE members ADD COLUMN provider_subject TEXT;
