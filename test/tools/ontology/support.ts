import { nodes } from '../../support/notes.js';
import { vaultOf } from '../../support/vault.js';

/** A vault of these nodes and other files, with `ask` for query_ontology and `refuse` for its failures. */
export function ontologyOf(specs, files = {}) {
  const opened = vaultOf({ ...nodes(specs), ...files });
  return {
    ...opened,
    ask: (operation, args) => opened.call('query_ontology', { operation, ...args }),
    refuse: (operation, args) => opened.fail('query_ontology', { operation, ...args }),
  };
}

export const slugs = (rows) => rows.map(({ slug }) => slug);

/** refund needs checkout, which needs cart and charge. */
export const SHOP = {
  shop: 'title: Shop\ndomains: [domains/orders, domains/payments]\n',
  'domains/orders': 'title: Orders\ncapabilities: [capabilities/cart]\n',
  'domains/payments': 'title: Payments\n',
  'capabilities/cart':
    'title: Shopping cart\ndomain: domains/orders\nelements: [elements/session, src/cart.ts]\n',
  'capabilities/checkout':
    'title: Checkout\ndomain: domains/orders\npath: src/checkout\ndependencies: [capabilities/cart, capabilities/charge]\nrelation_notes: { capabilities/charge: Takes the money }\n',
  'capabilities/charge': 'title: Charge\ndomain: domains/payments\nelements: [elements/gateway]\n',
  'capabilities/refund':
    'title: Refund\ndomain: domains/payments\npath: src/refund\ndependencies: [capabilities/checkout]\n',
  'elements/session': 'title: Session\ndomain: domains/orders\n',
  'elements/gateway': 'title: Gateway\ndomain: domains/payments\n',
  'documents/policy': 'title: Policy\n',
};
