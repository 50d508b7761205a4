/** Chooses a mutant by the first argument. switches/mod.rs has the protocol. */
final class RinksideSwitch {
    static final String[] WORDS = System.getProperty("sun.java.command").split("rinkside:")[1].split("[: ]");
    static final int CHOSEN = Integer.parseInt(WORDS[0]);
    static final long[] COUNTS = new long[SITES];
    static long stepsLeft = Long.parseLong(WORDS[1]);

    static {
        if (CHOSEN == -2) {
            Runtime.getRuntime().addShutdownHook(new Thread() {
                public void run() {
                    StringBuilder line = new StringBuilder("\nrinkside:");
                    for (long count : COUNTS) line.append(' ').append(count);
                    System.out.print(line);
                    System.out.flush();
                }
            });
        }
    }

    static boolean rinkside_is(int mutant) {
        return CHOSEN == mutant;
    }

    static boolean rinkside_at(int site, int mutant) {
        COUNTS[site]++;
        if (--stepsLeft < 0) Runtime.getRuntime().halt(9);
        return CHOSEN == mutant;
    }
}
