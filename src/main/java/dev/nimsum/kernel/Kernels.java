package dev.nimsum.kernel;

import dev.nimsum.base.Figures;
import dev.nimsum.base.UsageException;
import dev.nimsum.range.Family;
import dev.nimsum.range.Range;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The kernels that this JVM runs for a user's choice.
 *
 * @param kind which they are, and never {@code AUTO}
 * @param vectorBits the width of the Vector API's vectors, or 0 for plain Java
 * @param fallbackReason why {@code AUTO} did not get the vector kernel, and what mends it
 */
public record Kernels(KernelChoice kind, int vectorBits, @Nullable String fallbackReason) {
  private static final Range WARM_UP_RANGE = Range.of(0, (1 << 20) - 1);
  private static final long WARM_UP_LIMIT_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final Set<Class<? extends Kernel>> WARM = new HashSet<>();

  /** Picks the kernels, or throws as {@link #require} does. */
  public static Kernels select(KernelChoice choice) {
    if (choice == KernelChoice.SCALAR || choice == KernelChoice.LOOP) {
      return new Kernels(choice, 0, null);
    }
    if (choice == KernelChoice.AUTO && VectorSupport.OBSTACLE != null) {
      return new Kernels(KernelChoice.SCALAR, 0, VectorSupport.OBSTACLE);
    }
    require(choice);
    return new Kernels(KernelChoice.VECTOR, VectorSupport.bits(), null);
  }

  /** Throws if the choice is {@code VECTOR} and the module is missing. */
  public static void require(KernelChoice choice) {
    if (choice == KernelChoice.VECTOR && !VectorSupport.PRESENT) {
      throw new UsageException("the vector kernel cannot run: " + VectorSupport.OBSTACLE);
    }
  }

  public String name() {
    return Figures.lowerCase(kind);
  }

  /** Makes a kernel. Only the classic family can be pruned; others are always scanned. */
  public Kernel create(Family family, Strategy strategy) {
    if (kind == KernelChoice.LOOP) {
      return new LoopKernel(family);
    }
    return family.isClassic()
        ? new ClassicKernel(lanes(), strategy)
        : new XorKernel(lanes(), family);
  }

  public Lanes lanes() {
    return vectorBits > 0 ? VectorSupport.newLanes() : new PlainLanes();
  }

  /**
   * Runs the vector kernel until the JIT has compiled it, for until then it is a hundred times
   * slower. Other threads wait meanwhile, which leaves their cores to the compiler.
   */
  public void warmUp(Family family, Runnable heartbeat) {
    Kernel kernel = create(family, Strategy.SCAN);
    synchronized (WARM) {
      if (vectorBits == 0 || !WARM.add(kernel.getClass())) {
        return;
      }
      long began = System.nanoTime();
      boolean compiled = false;
      while (!compiled && System.nanoTime() - began < WARM_UP_LIMIT_NANOS) {
        long start = System.nanoTime();
        BigInteger tested = kernel.count(WARM_UP_RANGE, heartbeat).tested();
        // Only compiled code tests more than one candidate in a nanosecond.
        compiled = System.nanoTime() - start < tested.longValue();
      }
    }
  }
}
