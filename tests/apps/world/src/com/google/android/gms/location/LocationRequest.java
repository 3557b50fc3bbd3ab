package com.google.android.gms.location;

public final class LocationRequest {}
