/** One virtual thread that rings up the same sale again and again. */
public final class Till {
    private Till() {}

    static int ringUp(int price, int quantity) throws InterruptedException {
        Thread.sleep(200);
        int total = price * quantity;
        return total;
    }

    public static void main(String[] args) throws InterruptedException {
        Runnable cashier = () -> {
            try {
                while (true) {
                    System.out.println("total " + ringUp(4, 3));
                }
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
            }
        };
        Thread.ofVirtual().name("cashier").start(cashier).join();
    }
}
