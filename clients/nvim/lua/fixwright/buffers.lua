-- What LSP cannot ask of an editor: a buffer's true text, a save and a reload.
local M = {}

local line_ends = { unix = '\n', dos = '\r\n', mac = '\r' }

---@param uri string
---@return integer?
local function loaded_buffer(uri)
  local buffer = vim.uri_to_bufnr(uri)
  return vim.api.nvim_buf_is_loaded(buffer) and buffer or nil
end

---@param buffer integer
local function reload_if_clean(buffer)
  if vim.api.nvim_buf_is_loaded(buffer) and not vim.bo[buffer].modified then
    vim.cmd(('silent! checktime %d'):format(buffer))
  end
end

---@param client vim.lsp.Client
function M.reload_clean(client)
  vim.iter(vim.tbl_keys(client.attached_buffers)):each(reload_if_clean)
end

---@param client vim.lsp.Client
---@param uri string
---@return { dirty: boolean, text: string }?
function M.inspect(client, uri)
  local buffer = loaded_buffer(uri)
  if not buffer then
    return nil
  end
  reload_if_clean(buffer)
  -- Neovim holds changes back for a moment, but sends them ahead of any other notification.
  client:notify('$/setTrace', { value = 'off' })
  local options = vim.bo[buffer]
  local line_end = line_ends[options.fileformat]
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), line_end)
  return { dirty = options.modified, text = options.endofline and text .. line_end or text }
end

---Writes the very text that was committed: no formatter runs, and no final newline is added.
---@param uri string
---@return boolean saved
function M.save(uri)
  local buffer = loaded_buffer(uri)
  if not buffer then
    return false
  end
  local options = vim.bo[buffer]
  local fixendofline = options.fixendofline
  options.fixendofline = false
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('silent! noautocmd update')
  end)
  options.fixendofline = fixendofline
  return not options.modified
end

return M
