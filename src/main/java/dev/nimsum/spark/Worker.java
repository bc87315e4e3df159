package dev.nimsum.spark;

/** A worker, as a standalone master knows it. */
public record Worker(String host, boolean alive, int freeCores, int freeMegabytes) {}
