package dev.nimsum.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.IntPredicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replacing a file on a store that cannot rename over one, and whose renames may fail. */
class ReplacementTest {
  private static Runnable beforeRename = () -> {};
  private static IntPredicate renameFails = number -> false;
  private static int renames;

  @TempDir Path folder;

  /** Has no AbstractFileSystem, like many a store's connector. */
  public static final class Store extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("store:///");
    }

    @Override
    public boolean rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      beforeRename.run();
      return !renameFails.test(++renames) && !exists(to) && super.rename(from, to);
    }

    @Override
    public FileStatus getFileStatus(org.apache.hadoop.fs.Path path) throws IOException {
      FileStatus local = super.getFileStatus(path);
      return new FileStatus(
          local.getLen(),
          local.isDirectory(),
          1,
          1,
          0,
          0,
          FsPermission.getFileDefault(),
          "nobody?",
          "none?",
          path);
    }
  }

  private Location oldFile() throws IOException {
    Configuration conf = new Configuration();
    conf.setClass("fs.store.impl", Store.class, org.apache.hadoop.fs.FileSystem.class);
    Location file =
        Location.of("store://" + folder + "/result.json", conf, "/", StoreWait.byDefault());
    file.requireWritable();
    file.write("old");
    renames = 0;
    return file;
  }

  @AfterEach
  void mend() {
    beforeRename = () -> {};
    renameFails = number -> false;
  }

  @Test
  void aReaderFindsTheFileAtEveryStep() throws IOException {
    Location file = oldFile();
    beforeRename =
        () ->
            assertThatCode(() -> assertThat(file.read()).hasValue("old"))
                .doesNotThrowAnyException();
    file.write("new");
    assertThat(file.read()).hasValue("new");
    assertThat(folder.toFile().list()).containsExactly("result.json");
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 2", "2, 9"})
  void aFailedRenameLeavesTheOldText(int first, int last) throws IOException {
    Location file = oldFile();
    renameFails = number -> number >= first && number <= last;
    assertThatThrownBy(() -> file.write("new")).isInstanceOf(IOException.class);
    assertThat(file.read()).hasValue("old");
  }
}
