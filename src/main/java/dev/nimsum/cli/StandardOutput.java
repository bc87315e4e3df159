package dev.nimsum.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** Standard output. Unlike System.out it does not hide a full disk or a closed pipe. */
public final class StandardOutput extends FileOutputStream {
  private boolean broken;

  public StandardOutput() {
    super(FileDescriptor.out);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      super.write(bytes, offset, length);
    } catch (IOException e) {
      // When the reader, such as head, has had enough, Unix tools end without a word.
      if (!broken && !isAPipe()) {
        System.err.println("nimsum: cannot write to standard output");
      }
      broken = true;
      throw e;
    }
  }

  /** A pipe has no position. The error's own words depend on the locale. */
  private boolean isAPipe() {
    try {
      return getChannel().position() < 0;
    } catch (IOException noPosition) {
      return true;
    }
  }
}
