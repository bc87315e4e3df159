package dev.nimsum.check.tests;

import java.io.Serializable;

/** Something for one executor to do. It calls {@code checkpoint} at least once a second. */
interface Errand<R extends Serializable> extends Serializable {
  R run(Runnable checkpoint) throws Exception;
}
