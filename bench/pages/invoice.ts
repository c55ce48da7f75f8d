import type { Sheet } from './render';

const WORDING = {
  english: {
    title: 'Invoice',
    fields: ['Invoice number', 'Order', 'Date', 'Due'],
    columns: ['Item', 'Quantity', 'Unit price', 'Amount'],
    items: ['Copy paper', 'Desk lamp', 'Network cable', 'Toner', 'Office chair', 'Delivery', 'Repair work'],
    sums: ['Subtotal', 'Tax', 'Total'],
    account: 'Pay to account',
    stamp: 'PAID',
    fonts: ['DejaVu Sans', 'DejaVu Serif', 'DejaVu Sans Mono'],
  },
  chinese: {
    title: '销售发票',
    fields: ['发票号码', '订单编号', '开票日期', '付款期限'],
    columns: ['货物名称', '数量', '单价', '金额'],
    items: ['复印纸', '台灯', '网络电缆', '墨粉', '办公椅', '运输费用', '维修服务'],
    sums: ['小计', '税额', '价税合计'],
    account: '银行账号',
    stamp: '发票专用章',
    fonts: ['WenQuanYi Micro Hei'],
  },
};

/** `values` are its amounts, dates and numbers, as printed. */
export function makeInvoice(
  language: keyof typeof WORDING,
  isStamped: boolean,
  random: () => number,
): Sheet & { values: string[] } {
  const wording = WORDING[language];
  const values: string[] = [];
  const value = (text: string): string => values[values.push(text) - 1];
  const between = (least: number, most: number): number => least + Math.floor(random() * (most - least + 1));
  const digits = (count: number): string => value(Array.from({ length: count }, () => between(0, 9)).join(''));
  const money = (cents: number): string => value((cents / 100).toLocaleString('en-US', { minimumFractionDigits: 2 }));
  const date = (): string => {
    const [year, month, day] = [between(2019, 2026), between(1, 12), between(1, 28)].map((part) =>
      String(part).padStart(2, '0'),
    );
    return value(language === 'chinese' ? `${year}年${month}月${day}日` : `${year}-${month}-${day}`);
  };

  const fields = [digits(8), digits(6), date(), date()].map((text, at) => `<p>${wording.fields[at]}: ${text}</p>`);
  let subtotal = 0;
  const row = (cells: string[]): string => `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>`;
  const rows = wording.items.slice(0, between(4, 7)).map((item) => {
    const [quantity, price] = [between(1, 120), between(150, 99_999)];
    subtotal += quantity * price;
    return row([item, value(String(quantity)), money(price), money(quantity * price)]);
  });
  const tax = Math.round(subtotal * 0.13);
  const sums = [subtotal, tax, subtotal + tax].map((cents, at) => row([wording.sums[at], '', '', money(cents)]));
  const stamp = `<div style="position: absolute; left: ${between(420, 600)}px; top: ${between(150, 330)}px; width: 140px; height: 140px;
    border: 4px solid; border-radius: 50%; color: #d22; opacity: .7; mix-blend-mode: multiply; rotate: ${between(-30, 30)}deg;
    font: bold 24px/140px 'WenQuanYi Micro Hei', sans-serif; text-align: center">${wording.stamp}</div>`;
  const html = `<style>body { font-family: '${wording.fonts[between(0, wording.fonts.length - 1)]}'; font-size: ${between(12, 15)}px }
    p { margin: 4px 0 } table { width: 100%; border-collapse: collapse; margin: 16px 0 } td + td { text-align: right }
    td { padding: 3px 8px; ${random() < 0.5 ? 'border' : 'border-bottom'}: 1px solid #444 }</style>
    <h2>${wording.title}</h2>${fields.join('')}<table>${[row(wording.columns), ...rows, ...sums].join('')}</table>
    <p>${wording.account}: ${digits(16)}</p>${isStamped ? stamp : ''}`;
  return { width: 800, height: 600, html, values };
}
