// Two senders push packets through a clocked FIFO to a slow receiver. Verilator turns each process
// and task that waits into a coroutine. +packets=N sets how many packets each sender sends.

module fifo (
    input  logic       clock,
    input  logic       push,
    input  logic       pop,
    input  logic [7:0] data_in,
    output logic [7:0] data_out,
    output logic       full,
    output logic       empty
);
  logic [7:0] cells[4];
  logic [2:0] head = 0, tail = 0;

  assign empty = head == tail;
  assign full = (head ^ tail) == 3'b100;
  assign data_out = cells[head[1:0]];

  always @(posedge clock) begin
    if (push) begin
      cells[tail[1:0]] <= data_in;
      tail <= tail + 1;
    end
    if (pop) head <= head + 1;
  end
endmodule

module testbench;
  logic clock = 0, push = 0, pop = 0, bus_taken = 0;
  logic full, empty;
  logic [7:0] data_in, data_out;
  event start, drained;
  int packets = 4;
  int checksum = 0;

  fifo queue (.*);

  always #5 clock = ~clock;

  task automatic send(input logic [7:0] first, input int gap);
    for (int i = 0; i < packets; i++) begin
      #(gap);
      while (full || bus_taken) @(negedge clock);
      bus_taken = 1;
      data_in = first + 8'(i);
      push = 1;
      @(posedge clock);
      #1 push = 0;
      bus_taken = 0;
    end
  endtask

  initial begin : receiver
    @start;
    for (int i = 0; i < 2 * packets; i++) begin
      wait (!empty);
      repeat (3) @(negedge clock);
      if (i < 8) $display("%0t: received %h", $time, data_out);
      checksum = checksum * 31 + int'(data_out);
      pop = 1;
      @(negedge clock) pop = 0;
    end
    ->drained;
  end

  initial begin : director
    void'($value$plusargs("packets=%d", packets));
    #2 ->start;

    fork
      send(8'h10, 2);
      send(8'ha0, 7);
    join
    $display("%0t: both senders are done", $time);

    fork
      @drained $display("%0t: drained", $time);
      #1000 $display("%0t: timed out", $time);
    join_any

    fork
      #3 $display("%0t: checksum %h", $time, checksum);
    join_none
    $display("%0t: closing", $time);
    #4 $finish;
  end
endmodule
