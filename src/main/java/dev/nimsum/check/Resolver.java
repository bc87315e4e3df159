package dev.nimsum.check;

import dev.nimsum.base.Daemons;
import dev.nimsum.base.Timer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Looks names up in the background, so that a dead name server holds up no check. */
final class Resolver implements Function<String, Set<String>> {
  private static final int AT_ONCE = 32;

  /** A lookup usually takes a moment, and is waited for until the waits add up to this. */
  private static final double MOST_WAITING_SECONDS = 5;

  private double waitedSeconds;
  private final ThreadPoolExecutor lookups =
      new ScheduledThreadPoolExecutor(AT_ONCE, Daemons.named("lookup"));
  private final Map<String, Set<String>> known = new ConcurrentHashMap<>();

  Resolver() {
    lookups.allowCoreThreadTimeOut(true);
  }

  /** Returns the addresses as far as they are known. A number needs no name server. */
  @Override
  public Set<String> apply(String name) {
    if (name.matches("[0-9]{1,3}(\\.[0-9]{1,3}){3}")) {
      return known.computeIfAbsent(name, Resolver::addressesOf);
    }
    if (known.putIfAbsent(name, Set.of()) == null) {
      Timer timer = Timer.start();
      Future<?> lookup = lookups.submit(() -> known.put(name, addressesOf(name)));
      while (!lookup.isDone() && waitedSeconds + timer.seconds() < MOST_WAITING_SECONDS) {
        LockSupport.parkNanos(200_000);
      }
      waitedSeconds += timer.seconds();
    }
    return known.getOrDefault(name, Set.of());
  }

  private static Set<String> addressesOf(String name) {
    Set<String> addresses = new HashSet<>();
    try {
      for (InetAddress address : InetAddress.getAllByName(name)) {
        // Any address of the driver's own machine stands for all the others. Debian gives a
        // machine's own name 127.0.1.1.
        boolean here =
            address.getHostAddress().matches("127\\.0\\.[01]\\.1")
                || (!address.isLoopbackAddress()
                    && NetworkInterface.getByInetAddress(address) != null);
        addresses.add(address.getHostAddress());
        if (here) {
          addresses.add("here");
        }
      }
    } catch (IOException ignored) {
      // The result says so if it matters.
    }
    return addresses;
  }
}
