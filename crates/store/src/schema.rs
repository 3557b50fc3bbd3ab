//! The tables as the last migration leaves them, the same on both databases.

diesel::table! {
    server_values (name) {
        name -> Text,
        value -> Text,
    }
}

diesel::table! {
    organizations (id) {
        id -> Text,
        name -> Text,
        sealed_signing_key -> Text,
        stored_bytes -> BigInt,
        max_stored_bytes -> Nullable<BigInt>,
        max_devices -> Nullable<Integer>,
        retention_days -> Nullable<Integer>,
        allow_shares -> Bool,
        last_lease -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    tokens (id) {
        id -> Text,
        org_id -> Text,
        name -> Text,
        secret_hash -> Text,
        scopes -> Text,
        created_at -> BigInt,
        expires_at -> Nullable<BigInt>,
        made_by -> Nullable<Text>,
    }
}

diesel::table! {
    members (id) {
        id -> Text,
        org_id -> Text,
        email -> Text,
        role -> Text,
        joined -> Bool,
        password_hash -> Nullable<Text>,
        invitation_hash -> Nullable<Text>,
        invited_until -> Nullable<BigInt>,
        created_at -> BigInt,
        provider_subject -> Nullable<Text>,
        invited_by -> Nullable<Text>,
    }
}

diesel::table! {
    sessions (id) {
        id -> Text,
        org_id -> Text,
        member_id -> Nullable<Text>,
        token_id -> Nullable<Text>,
        secret_hash -> Text,
        expires_at -> BigInt,
    }
}

diesel::table! {
    blobs (org_id, sha256) {
        org_id -> Text,
        sha256 -> Text,
        size -> BigInt,
        object_key -> Text,
        written -> Bool,
        holds -> Integer,
        check_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    files (owner_id, name) {
        owner_id -> Text,
        name -> Text,
        org_id -> Text,
        sha256 -> Text,
    }
}

diesel::table! {
    garbage (object_key) {
        object_key -> Text,
    }
}

diesel::table! {
    builds (id) {
        id -> Text,
        org_id -> Text,
        package -> Text,
        label -> Nullable<Text>,
        version_name -> Nullable<Text>,
        version_code -> Nullable<BigInt>,
        commit_id -> Nullable<Text>,
        branch -> Nullable<Text>,
        warnings -> Text,
        needs -> Nullable<Text>,
        sha256 -> Text,
        size -> BigInt,
        created_at -> BigInt,
    }
}

diesel::table! {
    recordings (id) {
        id -> Text,
        org_id -> Text,
        name -> Text,
        package -> Text,
        steps -> Integer,
        crashes -> Bool,
        secrets -> Text,
        tags -> Text,
        sha256 -> Text,
        size -> BigInt,
        created_at -> BigInt,
    }
}

diesel::table! {
    runs (id) {
        id -> Text,
        org_id -> Text,
        build_id -> Text,
        origin -> Text,
        sealed_options -> Text,
        state -> Text,
        outcome -> Nullable<Text>,
        created_at -> BigInt,
        ended_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    replays (id) {
        id -> Text,
        org_id -> Text,
        run_id -> Text,
        position -> Integer,
        recording_id -> Text,
        recording_name -> Text,
        device -> Text,
        state -> Text,
        outcome -> Nullable<Text>,
        report -> Nullable<Text>,
        step_count -> Integer,
        attempts -> Integer,
        crash_id -> Nullable<Text>,
        changed_steps -> Nullable<Integer>,
    }
}

diesel::table! {
    steps (replay_id, position) {
        replay_id -> Text,
        position -> Integer,
        org_id -> Text,
        report -> Text,
    }
}

diesel::table! {
    crashes (id) {
        id -> Text,
        org_id -> Text,
        package -> Text,
        exception -> Text,
        method -> Text,
        replays -> BigInt,
        first_seen_at -> BigInt,
        first_build -> Text,
        last_seen_at -> BigInt,
        last_build -> Text,
        last_run -> Text,
    }
}

diesel::table! {
    baselines (id) {
        id -> Text,
        org_id -> Text,
        recording_id -> Text,
        device -> Text,
        replay_id -> Text,
        ignored -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    named_lists (org_id, kind, name) {
        org_id -> Text,
        kind -> Text,
        name -> Text,
        items -> Text,
    }
}

diesel::table! {
    shares (id) {
        id -> Text,
        org_id -> Text,
        run_id -> Text,
        replay_id -> Nullable<Text>,
        step -> Nullable<Integer>,
        secret_hash -> Text,
        views -> BigInt,
        sealed_masking -> Nullable<Text>,
        created_at -> BigInt,
        expires_at -> BigInt,
        made_by -> Nullable<Text>,
    }
}

diesel::table! {
    jobs (id) {
        id -> Text,
        org_id -> Text,
        queue -> Text,
        subject -> Text,
        attempts -> Integer,
        lease -> Nullable<Text>,
        ready_at -> BigInt,
        wants -> Nullable<Text>,
        cancelled -> Bool,
    }
}

diesel::table! {
    idempotency_keys (org_id, name) {
        org_id -> Text,
        name -> Text,
        request_hash -> Text,
        made_id -> Text,
        expires_at -> BigInt,
    }
}

diesel::table! {
    secrets (org_id, name) {
        org_id -> Text,
        name -> Text,
        sealed_value -> Text,
        updated_at -> BigInt,
    }
}

diesel::table! {
    webhooks (id) {
        id -> Text,
        org_id -> Text,
        url -> Text,
        sealed_secret -> Text,
        created_at -> BigInt,
        made_by -> Nullable<Text>,
    }
}

diesel::table! {
    deliveries (id) {
        id -> Text,
        org_id -> Text,
        webhook_id -> Text,
        run_id -> Text,
        state -> Text,
        attempts -> Integer,
        last_error -> Nullable<Text>,
        created_at -> BigInt,
    }
}

diesel::table! {
    audit_entries (id) {
        id -> Text,
        org_id -> Text,
        actor -> Text,
        action -> Text,
        subject -> Text,
        created_at -> BigInt,
    }
}

diesel::table! {
    host_keys (name) {
        name -> Text,
        secret_hash -> Text,
    }
}

diesel::table! {
    real_devices (owner, host, serial) {
        owner -> Text,
        host -> Text,
        serial -> Text,
        description -> Text,
        trouble -> Nullable<Text>,
        seen_at -> BigInt,
    }
}

diesel::table! {
    tester_links (id) {
        id -> Text,
        org_id -> Text,
        build_id -> Text,
        upload_hash -> Text,
        created_at -> BigInt,
        expires_at -> BigInt,
        made_by -> Nullable<Text>,
    }
}

diesel::table! {
    searches (id) {
        id -> Text,
        org_id -> Text,
        build_id -> Text,
        kind -> Text,
        origin -> Text,
        sealed_options -> Text,
        state -> Text,
        outcome -> Nullable<Text>,
        created_at -> BigInt,
        ended_at -> Nullable<BigInt>,
    }
}

diesel::table! {
    search_parts (id) {
        id -> Text,
        org_id -> Text,
        search_id -> Text,
        position -> Integer,
        device -> Text,
        state -> Text,
        progress -> Nullable<Text>,
        result -> Nullable<Text>,
        run_id -> Nullable<Text>,
    }
}

diesel::allow_tables_to_appear_in_same_query!(baselines, replays);
diesel::allow_tables_to_appear_in_same_query!(baselines, runs);
diesel::allow_tables_to_appear_in_same_query!(replays, runs);
diesel::allow_tables_to_appear_in_same_query!(runs, shares);
diesel::allow_tables_to_appear_in_same_query!(builds, tester_links);
diesel::allow_tables_to_appear_in_same_query!(builds, searches);
diesel::allow_tables_to_appear_in_same_query!(blobs, files);
diesel::allow_tables_to_appear_in_same_query!(builds, runs);
diesel::allow_tables_to_appear_in_same_query!(jobs, organizations);
diesel::allow_tables_to_appear_in_same_query!(deliveries, runs, webhooks);
diesel::allow_tables_to_appear_in_same_query!(members, organizations);
