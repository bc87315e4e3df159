package dev.nimsum.cluster;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Tests of pages in Chromium. */
@Tag("cluster")
abstract class InABrowser {
  @TempDir static Path folder;
  static Browser browser;

  @BeforeAll
  static void startBrowser() throws Exception {
    browser = Browser.start(folder);
  }

  @AfterAll
  static void stopBrowser() throws InterruptedException {
    browser.stop();
  }
}
