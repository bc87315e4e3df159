package dev.nimsum.count;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.nimsum.cli.MainCommand;
import dev.nimsum.kernel.MatchCount;
import dev.nimsum.spark.FakeSpark;
import dev.nimsum.spark.Task;
import dev.nimsum.store.MemoryStore;
import dev.nimsum.testing.Outcome;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.DoublePredicate;
import org.apache.commons.lang3.ThreadUtils;
import org.apache.commons.lang3.function.Failable;

/** A driver that a cluster manager started, with one core, beside a {@link MemoryStore}. */
final class FakeDriver extends FakeSpark {
  /** Three partitions of two seconds each, so that it saves on the way. */
  static final String COUNT =
      "count -k 36 --partitions 3 --wait 5 --json --ledger STORE/ledger --output STORE/out/z.json";

  private static final FakeCores CORES = new FakeCores(where -> 0x1p36 / 6);

  private final MemoryStore.Connection store;
  private final ThreadGroup threads = new ThreadGroup("driver");
  private Thread main;
  private boolean miscounts;
  private boolean waitsForSaves = true;
  private volatile boolean hasMiscounted;

  FakeDriver(MemoryStore.Connection store) {
    this.store = store;
    with("spark.submit.deployMode", "cluster").with(this::answer).add("h0", 1);
  }

  /** Gets its first partition wrong, once. */
  FakeDriver miscounting(boolean wrong) {
    miscounts = wrong;
    return this;
  }

  /** Lets its time run on while a save is under way. */
  FakeDriver hurrying() {
    waitsForSaves = false;
    return this;
  }

  boolean hasMiscounted() {
    return hasMiscounted;
  }

  private void answer(Task<?> task, Attempt attempt) {
    PartitionResult right = CORES.answer((CountTask) task, attempt.context()).get(0);
    MatchCount error = new MatchCount(miscounts ? ONE : ZERO, ZERO);
    miscounts = false;
    PartitionResult.Answer answer =
        new PartitionResult.Answer(
            right.answer().counted().plus(error), right.answer().probeCount());
    PartitionResult result =
        new PartitionResult(right.range(), right.probe(), answer, right.machine(), right.cost());
    after(
        right.cost().seconds(),
        () -> {
          hasMiscounted |= !result.equals(right);
          attempt.answer(new TaskResult(List.of(result)));
        });
  }

  Outcome run(String line) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = line.replace("STORE", store.uri("")).split(" ");
    FutureTask<Integer> code =
        new FutureTask<>(
            () -> MainCommand.runOn(this, words, new PrintWriter(out), new PrintWriter(err)));
    main = new Thread(threads, code);
    main.start();
    try (store) {
      Failable.run(main::join);
      awaitOtherThreads();
      return new Outcome(Failable.call(code::get), out.toString(), err.toString());
    }
  }

  /** Its time stands still during a save. A pause between two tries at the store takes none. */
  @Override
  public <T> T await(BlockingQueue<T> queue, double seconds) {
    if (Thread.currentThread() != main) {
      return null;
    }
    if (waitsForSaves) {
      awaitOtherThreads();
    }
    return super.await(queue, seconds);
  }

  /** A thread for each call would take most of a test's time. */
  @Override
  public <T> T callWhile(String job, DoublePredicate goesOn, Callable<T> question)
      throws ExecutionException, InterruptedException {
    FutureTask<T> call = new FutureTask<>(question);
    call.run();
    return call.get();
  }

  private void awaitOtherThreads() {
    Collection<Thread> others;
    do {
      others = ThreadUtils.findThreads(threads, false, one -> one.getName().startsWith("nimsum-"));
      others.forEach(thread -> Failable.run(thread::join));
    } while (!others.isEmpty());
  }
}
