import type { Bus, BusListener } from '../../ports.ts';

/** One member's end of a bus in this process. The members of a bus share `listeners`. */
export function memoryBus(listeners: Map<string, BusListener>, memberId: string): Bus {
  return {
    listen: async (listener) => void listeners.set(memberId, listener),
    announce(position): void {
      for (const [id, other] of listeners) if (id !== memberId) other.announced(memberId, position);
    },
    confirm: (writerId, { logId, seq }) =>
      listeners.get(writerId)?.confirmed(memberId, { logId, seq }),
    close: () => void listeners.delete(memberId),
  };
}
