package dev.nimsum.cluster;

import dev.nimsum.testing.Running;
import dev.nimsum.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A standalone cluster whose workers each have a network namespace: see src/cluster/hosts. */
final class TestHosts {
  private static final Path SCRIPT = Shell.PROJECT.resolve("src/cluster/hosts");

  private final Path folder;
  private final int workers;
  private final Shell shell;

  private TestHosts(Path folder, int workers, Shell shell) {
    this.folder = folder;
    this.workers = workers;
    this.shell = shell;
  }

  static TestHosts start(Path folder, String sparkHome, int workers, String mode) throws Exception {
    Files.createDirectories(folder);
    Shell shell = QuickJava.shell(folder, sparkHome);
    TestHosts hosts = new TestHosts(folder, workers, shell);
    Files.copy(SCRIPT.resolveSibling("hosts.conf"), folder.resolve("hosts.conf"));
    try {
      shell.start(SCRIPT, folder, "start", workers, mode).expect(0);
    } catch (AssertionError e) {
      hosts.stop();
      throw e;
    }
    return hosts;
  }

  /** Starts a program on a host, with more variables. */
  Running on(String host, Map<String, String> environment, List<String> words) throws IOException {
    Stream<String> variables = environment.entrySet().stream().map(String::valueOf);
    return on(
        host,
        Stream.of(Stream.of("env"), variables, words.stream()).flatMap(part -> part).toArray());
  }

  static String address(int worker) {
    return "10.77.0.1" + worker;
  }

  Shell shell() {
    return shell;
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  /** Starts a program on a host, such as {@code hub} or {@code w1}. */
  Running on(String host, Object... words) throws IOException {
    return shell.start(
        Stream.concat(Stream.of(SCRIPT, folder, "on", host), Stream.of(words)).toArray());
  }

  void run(int worker, String commands) throws Exception {
    on("w" + worker, "sh", "-ec", commands).expect(0);
  }

  /** Starts a script of the project on the hub. The line is split at spaces. */
  Running script(String line) throws IOException {
    Object[] words = line.split(" ");
    words[0] = Shell.PROJECT.resolve("scripts/" + words[0]).toString();
    return on("hub", words);
  }

  Running submit(String line) throws IOException {
    return script("submit --properties-file hosts.conf " + line);
  }

  /** Makes one of the script's faults, such as {@code link 100mbit}. */
  void fault(int worker, String kind, Object strength) throws Exception {
    shell.start(SCRIPT, folder, "fault", "w" + worker, kind, strength).expect(0);
  }

  void crashAtLaunch(int worker) throws IOException {
    Files.writeString(file("w" + worker + "/fault"), "sleep 0.5; exit 1");
  }

  void failEveryTask(int worker) throws IOException {
    Files.writeString(
        file("w" + worker + "/fault"), "set -- '-Djdk.serialFilter=!dev.nimsum.**' \"$@\"");
  }

  /** Leaves a torn jar where each executor would put its own: it registers, and then dies. */
  void truncateJar(int worker) throws IOException {
    Files.writeString(
        file("w" + worker + "/fault"), "head -c 9999 '" + Shell.JAR + "' >nimsum.jar");
  }

  /** Loses the packets from one worker to another without a word, as a firewall does. */
  void drop(int from, int to) throws Exception {
    run(from, "ip neighbour replace " + address(to) + " lladdr 02:00:00:00:00:99 dev eth0");
  }

  List<ProcessHandle> executorsOf(int worker) throws IOException {
    return daemonOf(worker).descendants().toList();
  }

  private ProcessHandle daemonOf(int worker) throws IOException {
    String pid = Files.readString(file("w" + worker + "/daemon.pid"));
    return ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();
  }

  void signalExecutors(int worker, String signal) throws Exception {
    for (ProcessHandle executor : executorsOf(worker)) {
      shell.start("kill", "-" + signal, executor.pid()).expect(0);
    }
  }

  /** Kills the worker and its executors. */
  void kill(int worker) throws IOException {
    List<ProcessHandle> executors = executorsOf(worker);
    daemonOf(worker).destroyForcibly();
    executors.forEach(ProcessHandle::destroyForcibly);
    Files.delete(file("w" + worker + "/daemon.pid"));
  }

  void startWorker(int worker) throws Exception {
    shell.start(SCRIPT, folder, "worker", "w" + worker).expect(0);
  }

  /** Undoes every fault. */
  void heal() throws Exception {
    for (int worker = 1; worker <= workers; worker++) {
      shell.start(SCRIPT, folder, "heal", "w" + worker).expect(0);
      if (Files.exists(file("w" + worker + "/daemon.pid"))) {
        executorsOf(worker).forEach(ProcessHandle::destroyForcibly);
      } else {
        startWorker(worker);
      }
    }
  }

  void stop() throws Exception {
    shell.start(SCRIPT, folder, "stop").expect(0);
  }
}
