package dev.nimsum.check.verdict;

import dev.nimsum.store.MayBeAbsent;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a host is made of. What the system does not tell is empty, or zero.
 *
 * @param cpuId the family, model and stepping
 * @param product the machine's model, which in a cloud is the instance type
 * @param sockets the processors that are online, by socket
 * @param cores how many cores they share
 */
public record Hardware(
    String cpuId,
    String product,
    boolean virtual,
    List<List<Integer>> sockets,
    int cores,
    List<Directory> directories,
    @MayBeAbsent @Nullable Card card)
    implements Serializable {

  /** One of Spark's local directories. Those with the same {@code device} are one disk. */
  public record Directory(String path, String device, String model, String fileSystem)
      implements Serializable {
    public boolean inMemory() {
      return fileSystem.matches("tmpfs|ramfs");
    }
  }

  /** The card that has the executor's address, and the speed that it negotiated. */
  public record Card(String name, String model, long megabits) implements Serializable {}

  public int online() {
    return sockets.stream().mapToInt(List::size).sum();
  }
}
