package dev.nimsum.spark;

/** Tells the time in seconds since some fixed moment. It is never set. */
public interface Clock {
  Clock SYSTEM = () -> System.nanoTime() / 1e9;

  double seconds();

  default Timer start() {
    return new Timer(this, seconds());
  }
}
