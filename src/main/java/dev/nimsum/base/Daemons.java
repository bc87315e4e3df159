package dev.nimsum.base;

import java.util.concurrent.ThreadFactory;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** Threads that never keep the JVM alive. */
public final class Daemons {
  private Daemons() {}

  public static Thread start(String job, Runnable work) {
    Thread thread = named(job).newThread(work);
    thread.start();
    return thread;
  }

  public static ThreadFactory named(String job) {
    return new BasicThreadFactory.Builder()
        .namingPattern("nimsum-" + job + "-%d")
        .daemon(true)
        .build();
  }
}
